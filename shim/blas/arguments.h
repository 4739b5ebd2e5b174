/* The one form in which every spelling's arguments arrive and are passed on. */
#ifndef OPSCOPE_SHIM_BLAS_ARGUMENTS_H
#define OPSCOPE_SHIM_BLAS_ARGUMENTS_H

#include "shim/blas/spellings.h"

/* On x86-64 and AArch64, integers of either width and pointers travel in 64-bit words, and real
 * numbers apart from them, a float in the low half of a double. */
#ifdef __x86_64__
enum { REGISTER_WORDS = 6 };
#else
enum { REGISTER_WORDS = 8 };
#endif
enum { MOST_REALS = 4, MOST_SIZES = 3 };

/* As a thunk's entry saves them. */
typedef struct {
    uintptr_t words[REGISTER_WORDS];
    double reals[MOST_REALS];
    const uintptr_t *stack; /* the words that found no register, in the caller's frame */
} Arguments;

/* Only declared ones may be read: a fibre's stack can end right after them. */
static inline const uintptr_t *argument_word(const Arguments *arguments, size_t index) {
    return index < REGISTER_WORDS ? &arguments->words[index]
                                  : &arguments->stack[index - REGISTER_WORDS];
}

typedef struct {
    uint8_t declared;
    uint8_t hidden; /* the lengths of Fortran's strings, which callers in C often leave out */
    uint8_t size_count;
    uint8_t sizes[MOST_SIZES]; /* which words they are */
} WordCount;

WordCount count_words(Spelling spelling);

#endif
