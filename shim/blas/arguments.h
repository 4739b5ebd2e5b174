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

enum { NO_WORD = UINT8_MAX };

typedef struct {
    uint8_t declared;
    uint8_t hidden; /* the lengths of Fortran's strings, which callers in C often leave out */
    uint8_t size_count;
    uint8_t sizes[MOST_SIZES]; /* which words they are */
} WordCount;

/* The flags come first. */
typedef enum {
    PARAMETER_LAYOUT,
    PARAMETER_TRANS,
    PARAMETER_UPLO,
    PARAMETER_DIAG,
    PARAMETER_SIDE,
    PARAMETER_LETTER, /* one of LAPACK's other flags */
    PARAMETER_SIZE,
    PARAMETER_INTEGER,
    PARAMETER_REAL,
    PARAMETER_COMPLEX,
    PARAMETER_ARRAY,
    PARAMETER_ABSENT, /* the routine's row has it, and this spelling does not */
} Parameter;

/* CBLAS numbers each flag's values in the order of their letters. */
static const struct {
    uint32_t first;
    char letters[5];
} CBLAS_FLAGS[PARAMETER_LETTER + 1] = {
    {101, "RC"}, {111, "NTCR"}, {121, "UL"}, {131, "NU"}, {141, "LR"}};

enum { MOST_PARAMETERS = 24 };

typedef struct {
    WordCount words;
    bool has_info;
    bool has_options; /* scalars that may be unused, and then need not be readable */
    uint8_t count;
    uint8_t parameters[MOST_PARAMETERS]; /* without the layout and `info` */
} Signature;

/* Of a batch, only the words. */
Signature signature_of(Spelling spelling);

typedef enum { WIDTH_UNKNOWN, WIDTH_32, WIDTH_64 } IntegerWidth;

/* What a name does not say about how a library reads its arguments. */
typedef struct {
    /* A single integer of unknown width is read as 32 bits, which is right either way for values
     * below 2^31. An array of them cannot be read. */
    _Alignas(uint16_t) uint8_t width;
    bool allows_conjugate_only; /* the transposition R, which only OpenBLAS takes */
} Dialect;

static inline size_t integer_size(Dialect dialect) {
    return dialect.width == WIDTH_64 ? sizeof(int64_t) : sizeof(int32_t);
}

#endif
