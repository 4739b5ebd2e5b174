/* How much of a saving opscope-run would get with no edit. */
#ifndef OPSCOPE_MINER_FINDINGS_CACHE_GAIN_H
#define OPSCOPE_MINER_FINDINGS_CACHE_GAIN_H

#include "miner/findings/findings.h"

/* Of the `ns` that a site could save by an edit of this kind: the share that the cache would. Marks
 * the options that it needs. */
double cache_share(const Finding *finding, KindId kind, double ns, CacheGain *gain);

/* "run --allow-rounding". NULL where it would get too little to mention. */
const char *cache_command(const Target *target);

/* Of all targets together, with each option that gains enough to be worth giving. */
CacheGain program_cache_gain(const Findings *findings);

#endif
