#include "shim/blas/arguments.h"

/* A batch has gemm's arguments as arrays, then the number and sizes of its groups. */
enum { BATCH_WORDS = 16 };

WordCount count_words(Spelling spelling) {
    if (spelling.convention == CONVENTION_CBLAS_BATCH) {
        return (WordCount){.declared = BATCH_WORDS};
    }
    bool fortran = spelling.convention == CONVENTION_FORTRAN;
    bool high_level = spelling.convention == CONVENTION_LAPACKE;
    bool complex = is_complex(spelling.precision);
    uint8_t words = !fortran; /* the layout */
    uint8_t flags = 0;
    WordCount count = {0};
#define TRANS(name, letters) flags++;
#define SIDE flags++;
#define UPLO flags++;
#define DIAG flags++;
#define FLAG(name, letters) flags++;
#define SIZE(name) count.sizes[count.size_count++] = flags + words++;
#define INTEGER_IF(used, name) words++;
#define REAL_IF(used) words += fortran;
#define ARRAY(name) words++;
#define REAL_ONLY_ARRAY(name) words += !complex;
#define HIGH_LEVEL_ARRAY words += high_level;
#define WORK words += !high_level;
#define REPORTING_WORK(holds) WORK
#define SIZED_WORK(holds) WORK WORK
#define INFO words += fortran;
#define COMPLEX_ONLY(arguments)                                                                    \
    if (complex) {                                                                                 \
        arguments                                                                                  \
    }
#define STRIDED(name) words += 2;
#define REAL_ALPHA words += fortran;
#define REAL_BETA REAL_ALPHA
#define ALPHA words += fortran || complex;
#define BETA ALPHA
#define ROUTINE(family, names, traits, arguments, ...)                                             \
    if (spelling_family == FAMILY_##family) {                                                      \
        arguments                                                                                  \
    }
    Family spelling_family = spelling.family;
#include "core/call/routines.inc"
    count.declared = words + flags;
    count.hidden = fortran ? flags : 0;
    return count;
}
