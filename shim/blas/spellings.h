/* The names under which libraries export the routines. */
#ifndef OPSCOPE_SHIM_BLAS_SPELLINGS_H
#define OPSCOPE_SHIM_BLAS_SPELLINGS_H

#include "core/call/routine.h"

typedef enum {
    CONVENTION_FORTRAN,
    CONVENTION_CBLAS,
    CONVENTION_CBLAS_BATCH,
    CONVENTION_LAPACKE, /* the high level, which finds its own work space */
    CONVENTION_LAPACKE_WORK,
    CONVENTION_COUNT
} Convention;

/* How a build of a library has changed all of its names. */
typedef enum {
    RENAMED_NOT,
    RENAMED_64,       /* dgemm_64_ and cblas_dgemm64_ */
    RENAMED_SCIPY,    /* scipy_dgemm_ */
    RENAMED_SCIPY_64, /* scipy_dgemm_64_ */
    RENAMED_INDEX_64, /* cblas_dgemm_64, as in MKL and netlib */
    RENAMING_COUNT
} Renaming;

/* Small, since every process builds the list of them all. */
typedef struct {
    uint32_t hash; /* of the name, as in ELF's GNU hash table */
    uint16_t family;
    uint8_t precision : 4, convention : 4;
    uint8_t renaming;
} Spelling;

typedef struct {
    const Spelling *items;
    size_t count;
} Spellings;

typedef struct {
    char text[48];
} SymbolName;

/* Those that show an object to be a BLAS or LAPACK: all but LAPACK's that are only timed. The first
 * call builds the list, and must be the only one under way. Allocates nothing. */
Spellings all_spellings(void);

enum { MOST_SPELLINGS_A_FAMILY = PRECISION_COUNT };

/* Fills in a family's spellings in the convention and renaming of `like`, and returns their end. */
Spelling *add_spellings_like(Spelling like, Family family, Spelling *next);

static inline Routine spelling_routine(Spelling spelling) {
    return (Routine){spelling.family, spelling.precision};
}

static inline bool returns_info(Spelling spelling) {
    return spelling.convention == CONVENTION_LAPACKE ||
           spelling.convention == CONVENTION_LAPACKE_WORK;
}

SymbolName spelling_name(Spelling spelling);

/* How the same library spells another routine: in Fortran, or in this convention if it has that.
 * Neither sets the hash. */
Spelling in_fortran(Spelling spelling, Family family);
Spelling spelling_beside(Spelling spelling, Family family);

/* Whether the name itself says that integers have 64 bits. */
bool spelling_is_wide(Spelling spelling);

/* The name of another function in a library that has this spelling. */
SymbolName renamed_like(Spelling spelling, const char *plain_name);

enum { ALIAS_COUNT = 5 };

/* MKL has each name in upper and lower case too, with and without a last underscore. Programs use
 * names such as dgemm for functions of their own, so an alias counts only at the spelling's
 * address. Empty where this one is no further name. */
SymbolName spelling_alias(Spelling spelling, size_t index);

#endif
