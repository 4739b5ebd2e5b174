#include "core/call/routine.h"

#include <string.h>

#define SDCZ(stem) ("s" #stem, "d" #stem, "c" #stem, "z" #stem)
#define CZ(stem) ("", "", "c" #stem, "z" #stem)
#define TWINS(real, complex) ("s" #real, "d" #real, "c" #complex, "z" #complex)
#define D(stem) ("", "d" #stem, "", "")
#define IN_BRACES(...)                                                                             \
    { __VA_ARGS__ }

/* Not pointers, which the loader would have to relocate in every process. */
static const char NAMES[ANY_FAMILY_COUNT][PRECISION_COUNT][LONGEST_ROUTINE_NAME + 1] = {
#define ROUTINE(family, names, ...) IN_BRACES names,
#include "core/call/routines.inc"
#undef ROUTINE
#define TIMED(stem, ...) {"s" #stem, "d" #stem, "c" #stem, "z" #stem},
#include "core/call/timed.inc"
#undef TIMED
};

/* C lets a string that just fits go without its terminator. */
#define TIMED(stem, ...) _Static_assert(sizeof #stem <= LONGEST_ROUTINE_NAME, #stem);
#include "core/call/timed.inc"
#undef TIMED

static const char TIMED_PRECISIONS[][PRECISION_COUNT + 1] = {
#define TIMED(stem, precisions, ...) precisions,
#include "core/call/timed.inc"
#undef TIMED
};

#define BLAS(its_level, its_form)                                                                  \
    .origin = ORIGIN_BLAS, .level = (its_level), .form = FORM_##its_form,
#define LAPACK .origin = ORIGIN_LAPACK,
#define R_LINPACK .origin = ORIGIN_R,
#define FACTORER(kind) .problem = PROBLEM_##kind, .factors = true,
#define SOLVER(kind) .problem = PROBLEM_##kind, .solves = true,
#define DRIVER(kind) FACTORER(kind).solves = true,
#define SOLVES_BY(family) .has_solver = true, .solver = FAMILY_##family,
#define INVERTS .inverts = true,
#define ITERATES(kind, family)                                                                     \
    .iterates = true, .spectrum = SPECTRUM_##kind, .fastest = FAMILY_##family,
#define ESTIMATES .estimates = true,
#define VECTORS(name) .operation = OPERATION_##name,
#define BESIDE(symbol) .companion = {symbol},

const RoutineTraits ROUTINE_TRAITS[ANY_FAMILY_COUNT] = {
#define ROUTINE(family, names, traits, ...) {traits},
#include "core/call/routines.inc"
#undef ROUTINE
#define TIMED(stem, precisions, traits, ...) {traits},
#include "core/call/timed.inc"
#undef TIMED
};

const char *routine_name(Routine routine) {
    const char *name = NAMES[routine.family][routine.precision];
    bool exists = is_timed_only(routine)
                      ? strchr(TIMED_PRECISIONS[routine.family - FAMILY_COUNT], name[0]) != NULL
                      : name[0] != '\0';
    return exists ? name : NULL;
}

bool routine_parse(const char *name, Routine *routine) {
    Precision precision = (Precision)strcspn("sdcz", (char[]){name[0], '\0'});
    for (Family family = 0; precision < PRECISION_COUNT && family < ANY_FAMILY_COUNT; family++) {
        if (strcmp(NAMES[family][precision], name) == 0 &&
            routine_name((Routine){family, precision})) {
            *routine = (Routine){family, precision};
            return true;
        }
    }
    return false;
}

const char *role_name(Role role) {
    static const char *const names[ROLE_COUNT] = {"lhs", "rhs", "out"};
    return names[role];
}
