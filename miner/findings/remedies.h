/* How to keep a factorization, in the language that a site is written in. */
#ifndef OPSCOPE_MINER_FINDINGS_REMEDIES_H
#define OPSCOPE_MINER_FINDINGS_REMEDIES_H

#include "miner/analysis/pass/site.h"

typedef struct {
    const char *clause; /* "call getrf once, and ..."; NULL where the routine factors nothing */
    bool also_solves;   /* the routine does, in the same call */
} Remedy;

Remedy factoring_remedy(const Site *site);

/* By the innermost frame that is an interpreter's. Code that the user compiled is native. */
LanguageName site_language(const Site *site);

#endif
