#include "core/call/routine.h"

#include <string.h>

#define SDCZ(stem) ("s" #stem, "d" #stem, "c" #stem, "z" #stem)
#define CZ(stem) ("", "", "c" #stem, "z" #stem)
#define TWINS(real, complex) ("s" #real, "d" #real, "c" #complex, "z" #complex)
#define D(stem) ("", "d" #stem, "", "")
#define IN_BRACES(...)                                                                             \
    { __VA_ARGS__ }

/* Not pointers, which the loader would have to relocate in every process. */
static const char NAMES[FAMILY_COUNT][PRECISION_COUNT][LONGEST_ROUTINE_NAME + 1] = {
#define ROUTINE(family, names, ...) IN_BRACES names,
#include "core/call/routines.inc"
#undef ROUTINE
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
#define ITERATES .iterates = true,
#define ESTIMATES .estimates = true,
#define BESIDE(symbol) .companion = {symbol},

const RoutineTraits ROUTINE_TRAITS[FAMILY_COUNT] = {
#define ROUTINE(family, names, traits, ...) {traits},
#include "core/call/routines.inc"
#undef ROUTINE
};

const char *routine_name(Routine routine) {
    const char *name = NAMES[routine.family][routine.precision];
    return name[0] ? name : NULL;
}

bool routine_parse(const char *name, Routine *routine) {
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
            const char *known = routine_name((Routine){family, precision});
            if (known && strcmp(known, name) == 0) {
                *routine = (Routine){family, precision};
                return true;
            }
        }
    }
    return false;
}

const char *role_name(Role role) {
    static const char *const names[ROLE_COUNT] = {"lhs", "rhs", "out"};
    return names[role];
}
