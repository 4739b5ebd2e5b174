/* How to keep a factorization, in the language that a site is written in. */
#ifndef OPSCOPE_MINER_ADVICE_FACTORING_H
#define OPSCOPE_MINER_ADVICE_FACTORING_H

#include "miner/analysis/pass/site.h"

/* "call getrf once, and ..."; NULL where the routine factors nothing. */
const char *factoring_remedy(const Site *site);

/* One solve in the user's code can be a factorization and further calls here. */
bool may_be_part_of_solve(const Site *site);

#endif
