/* Why are a site's calls slow, other than by doing needless work? Each cause_*.c answers for some
 * kinds. A saving is the site's measured time, less what the remedy is modelled to take. */
#ifndef OPSCOPE_MINER_FINDINGS_CAUSES_H
#define OPSCOPE_MINER_FINDINGS_CAUSES_H

#include "miner/analysis/time/model.h"
#include "miner/findings/findings.h"

/* A zeroed one is none. */
typedef struct {
    KindId kind;
    double share; /* of the site's time, that the remedy saves */
} Cause;

/* `ns` is the site's time, without what its threads lost by waiting. The machine has rates. */
typedef Cause CauseFinder(const Site *site, const Mining *mining, double ns);

CauseFinder find_contention, find_better_routine, find_poor_library, find_idle_cores;

/* Its share can be over 1, since it counts the time between the calls. */
CauseFinder find_small_calls;

static inline Cause cause_leaving(KindId kind, double ns, double new_ns) {
    return new_ns < ns ? (Cause){kind, 1 - new_ns / ns} : (Cause){0};
}

/* Whether the program itself kept most of its processors busy. */
bool fills_processors(const Mining *mining);

/* The calls behind a kind that rests on a pattern; NULL for any other kind. */
const PatternCalls *calls_with_pattern(const Site *site, KindId kind);

/* How many times as fast the processor's own kernels are as a library's, at their peak. 0 where the
 * library is not a tuned one. */
double kernel_shortfall(const Library *library, const Machine *machine);

#endif
