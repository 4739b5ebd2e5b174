/* How advice is put in each language. */
#ifndef OPSCOPE_MINER_ADVICE_PHRASEBOOKS_H
#define OPSCOPE_MINER_ADVICE_PHRASEBOOKS_H

#include "miner/analysis/pass/site.h"

typedef struct {
    /* Its interpreter's, whose frames show in traces of format 1.0 and for unknown versions. */
    const char *library;
    bool hides_blas;      /* users never see BLAS's arguments, nor its transpositions */
    const char *times;    /* the operator of a product */
    const char *diagonal; /* how to compute only that of a product */
    const char *factoring[PROBLEM_COUNT]; /* NULL where the general solver serves */
} Phrasebook;

/* By the innermost frame that is an interpreter's. Code that the user compiled is native. */
LanguageName site_language(const Site *site);
const Phrasebook *phrasebook_of(const Site *site);

typedef struct {
    const char *name;         /* "lhs", or "the left matrix" */
    const char *row, *column; /* of the factor as the product uses it */
} Terms;

Terms terms_of(const Site *site, Role role);

/* "call getrf once, and ..."; NULL where the routine factors nothing. */
const char *factoring_remedy(const Site *site);

/* One solve in the user's code can be a factorization and further calls here. */
bool may_be_part_of_solve(const Site *site);

#endif
