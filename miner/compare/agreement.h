/* How far two runs' outputs agree, and by which rules. */
#ifndef OPSCOPE_MINER_COMPARE_AGREEMENT_H
#define OPSCOPE_MINER_COMPARE_AGREEMENT_H

#include "core/base/map.h"
#include "miner/compare/incidental.h"

#include <regex.h>

/* The start of a line. */
typedef struct {
    char text[72];
} Excerpt;

Excerpt excerpt_of(Span line);

/* Start with the user's, and the rest zeroed. */
typedef struct {
    regex_t *ignored; /* lines */
    size_t ignored_count;
    double tolerance;  /* relative; with 0, numbers must also be spelled alike */
    double negligible; /* two numbers that are both smaller than this are close */

    Map varying; /* the places where plain runs have differed in something incidental */
    bool has_left_out[INCIDENTAL_COUNT];
    Excerpt first_left_out;
    Map unsteady; /* the places where they have differed in anything else */
} Rules;

typedef enum { MATCH_SAME, MATCH_CLOSE, MATCH_DIFFERENT } Match;

/* A zeroed one is of outputs that are the same. */
typedef struct {
    Match match;
    double largest;   /* relative difference of two numbers that are close */
    char where[512];  /* of the first difference, as "standard output differs at line 3" */
    char numbers[96]; /* there, as "0.25 for 0.26"; or empty */
    Excerpt line;     /* that one, of the second run; or empty */
} Agreement;

typedef struct {
    Span bytes;
    const Circumstances *run;
} Output;

/* One output of two runs. */
typedef struct {
    const char *name;
    Output first, second;
    bool are_plain; /* so what varies is learned, and later comparisons pass over it */
    Rules *rules;
    Agreement *agreement; /* only ever made worse */
} OutputPair;

bool are_close(const Rules *rules, double first, double second);

/* For numbers that are not spelled alike. Returns whether they are close. */
bool agree_on_numbers(const OutputPair *pair, double first, double second);

/* `place` is such as "line". */
void disagree_at(const OutputPair *pair, const char *place, uint64_t number);

/* A place is a field of a line, both counted from 1; 0 stands for all of them. Between plain runs
 * this marks it as unsteady, and is false. */
bool is_unsteady(const OutputPair *pair, uint64_t line, uint64_t field);

void rules_free(Rules *rules);

#endif
