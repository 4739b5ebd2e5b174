/* How to keep a factorization, in the language that a site is written in. */
#ifndef OPSCOPE_MINER_FINDINGS_REMEDIES_H
#define OPSCOPE_MINER_FINDINGS_REMEDIES_H

#include "miner/analysis/pass/mining.h"

typedef struct {
    const char *clause; /* "call getrf once, and ..."; NULL where the routine factors nothing */
    bool also_solves;   /* the routine does, in the same call */
} Remedy;

Remedy factoring_remedy(const Mining *mining, const Site *site);

#endif
