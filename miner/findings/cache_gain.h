/* How much of a saving opscope-run would get with no edit. */
#ifndef OPSCOPE_MINER_FINDINGS_CACHE_GAIN_H
#define OPSCOPE_MINER_FINDINGS_CACHE_GAIN_H

#include "miner/findings/findings.h"

/* Of the `ns` that a site could save by an edit of this kind: the share that the cache would. Marks
 * the options that it needs. */
double cache_share(const Finding *finding, KindId kind, double ns, CacheGain *gain);

/* "run --allow-rounding". NULL where it would get too little to mention. */
const char *serving_command(const Target *target);

/* Of the whole program, by the cache and the faster ways together. */
typedef struct {
    double shares[LEVEL_COUNT]; /* of the run, that each level saves with those before it */
    bool needs_folder;          /* for enough of that to be worth giving the option */
} RunGain;

/* The shares are NaN where the program's time is unknown. */
RunGain program_run_gain(const Findings *findings);

/* Whether it gains enough over the level before, or over a plain run, to be worth giving. */
bool level_pays(const RunGain *gain, Level level);

#endif
