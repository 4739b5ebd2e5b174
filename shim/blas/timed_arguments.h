/* The little that is read of a call to a routine which is only timed. */
#ifndef OPSCOPE_SHIM_BLAS_TIMED_ARGUMENTS_H
#define OPSCOPE_SHIM_BLAS_TIMED_ARGUMENTS_H

#include "shim/blas/arguments.h"

/* A shorter vector takes too little time to be worth counting. A strided one takes longer. */
enum { LONG_VECTOR = 4096, LONG_STRIDED_VECTOR = 512 };

/* Its sizes are the rows, the columns and the work space; in level 1, the length and the two
 * increments. None is declared where the routine has no such spelling. */
WordCount timed_words(Spelling spelling);

/* For a complex dot in Fortran, whose library may take the result's address first, as f2c's and
 * MKL's do. Asks the function, with a call that is empty either way. */
WordCount complex_dot_words(WordCount words, const void *function);

typedef struct {
    Shape shape;
    const char *vectors[2]; /* of level 1, as are the strides */
    int64_t strides[2];     /* in bytes */
} TimedSizes;

/* False for a call that is empty, short, or a query for work space. */
bool read_timed_sizes(Spelling spelling, WordCount words, const Arguments *arguments,
                      TimedSizes *sizes);

#endif
