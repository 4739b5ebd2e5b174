/* The user's language, and what they call a site's operands, rows and columns. */
#ifndef OPSCOPE_MINER_ADVICE_TERMS_H
#define OPSCOPE_MINER_ADVICE_TERMS_H

#include "miner/analysis/pass/site.h"

/* By the innermost frame that is an interpreter's. Code that the user compiled is native. */
LanguageName site_language(const Site *site);

typedef struct {
    const char *name;         /* "lhs", or "the left matrix" */
    const char *row, *column; /* of the factor as the product uses it */
} Terms;

/* R, Octave and Julia users never see BLAS's arguments, nor the transpositions that it is asked
 * for. */
Terms terms_of(const Site *site, Role role);

#endif
