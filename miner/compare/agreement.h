/* How far two runs' outputs agree, and by which rules. */
#ifndef OPSCOPE_MINER_COMPARE_AGREEMENT_H
#define OPSCOPE_MINER_COMPARE_AGREEMENT_H

#include "core/base/map.h"
#include "miner/compare/incidental.h"

#include <regex.h>

/* Start with the user's, and the rest zeroed. */
typedef struct {
    regex_t *ignored; /* lines */
    size_t ignored_count;
    double tolerance; /* relative; with 0, numbers must also be spelled alike */

    Map varying; /* the places where plain runs have differed in something incidental */
    bool has_left_out[INCIDENTAL_COUNT];
} Rules;

typedef enum { MATCH_SAME, MATCH_CLOSE, MATCH_DIFFERENT } Match;

/* A zeroed one is of outputs that are the same. */
typedef struct {
    Match match;
    double largest;   /* relative difference of two numbers that are close */
    char where[512];  /* of the first difference, as "standard output differs at line 3" */
    char numbers[96]; /* there, as "0.25 for 0.26"; or empty */
} Agreement;

typedef struct {
    Span bytes;
    const Circumstances *run;
} Output;

/* One output of two runs. */
typedef struct {
    const char *name;
    Output first, second;
    bool are_plain; /* so what varies is learned */
    Rules *rules;
    Agreement *agreement; /* only ever made worse */
} OutputPair;

bool are_close(const Rules *rules, double first, double second);

/* For numbers that are not spelled alike. Returns whether they are close. */
bool agree_on_numbers(const OutputPair *pair, double first, double second);

/* `place` is such as "line". */
void disagree_at(const OutputPair *pair, const char *place, uint64_t number);

void rules_free(Rules *rules);

#endif
