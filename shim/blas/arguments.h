/* The one form in which every spelling's arguments arrive and are passed on. */
#ifndef OPSCOPE_SHIM_BLAS_ARGUMENTS_H
#define OPSCOPE_SHIM_BLAS_ARGUMENTS_H

#include "shim/blas/spellings.h"

/* On x86-64 and AArch64, integers of either width and pointers travel in 64-bit words, and real
 * numbers apart from them, a float in the low half of a double. */
enum { MOST_WORDS = 32, MOST_REALS = 4 };

typedef struct {
    uintptr_t words[MOST_WORDS];
    double reals[MOST_REALS];
} Arguments;

typedef struct {
    uint8_t declared;
    uint8_t hidden; /* the lengths of Fortran's strings, which callers in C often leave out */
} WordCount;

WordCount count_words(Spelling spelling);

#endif
