/* Ending all that a run has started, also what has left its group or lost its parent. */
#ifndef OPSCOPE_MINER_TRIAL_DESCENDANTS_H
#define OPSCOPE_MINER_TRIAL_DESCENDANTS_H

#include "core/base/map.h"

/* Before the run. Makes this process the parent of orphans, and returns its present descendants,
 * which are not the run's. The caller frees the map. */
Map adopt_descendants(void);

/* Asks them to end, kills those that have not after a second, and waits until all are gone. */
void end_descendants(const Map *spared);

#endif
