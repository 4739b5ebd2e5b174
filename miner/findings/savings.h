/* What each site could save, and by which kind of remedy. No nanosecond goes to two of them. */
#ifndef OPSCOPE_MINER_FINDINGS_SAVINGS_H
#define OPSCOPE_MINER_FINDINGS_SAVINGS_H

#include "miner/findings/findings.h"

typedef struct {
    const Finding *finding;
    KindId kind;
    double ns;
    double savings; /* as a share of all cost */
} Saving;

/* The caller frees the items. */
typedef struct {
    Saving *items;
    size_t count;
} Savings;

/* The largest first. */
Savings list_savings(const Findings *findings);

#endif
