/* What the user calls a site's operands, and their rows and columns. */
#ifndef OPSCOPE_MINER_FINDINGS_TERMS_H
#define OPSCOPE_MINER_FINDINGS_TERMS_H

#include "miner/analysis/pass/site.h"

typedef struct {
    const char *name;         /* "lhs", or "the left matrix" */
    const char *row, *column; /* of the factor as the product uses it */
} Terms;

/* R, Octave and Julia users never see BLAS's arguments, nor the transpositions that it is asked
 * for. */
Terms terms_of(const Site *site, Role role);

#endif
