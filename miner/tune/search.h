/* Which settings opscope tune tries, and when it believes a gain.
 *
 * It turns one knob after another, and tries each choice on top of what has won so far. A choice
 * that is faster twice takes the lead. The last leader must then beat the plain run in fresh pairs.
 */
#ifndef OPSCOPE_MINER_TUNE_SEARCH_H
#define OPSCOPE_MINER_TUNE_SEARCH_H

#include "miner/tune/tuning.h"

/* False where it cannot judge, with the error in the series. */
bool search_settings(Tuning *tuning);

void tuning_free(Tuning *tuning);

#endif
