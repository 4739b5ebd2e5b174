#include "core/call/routine.h"

#include <string.h>

static const char *const routine_names[FAMILY_COUNT][PRECISION_COUNT] = {
    [FAMILY_GEMM] = {"sgemm", "dgemm", "cgemm", "zgemm"},
    [FAMILY_GEMV] = {"sgemv", "dgemv", "cgemv", "zgemv"},
    [FAMILY_SYMM] = {"ssymm", "dsymm", "csymm", "zsymm"},
    [FAMILY_HEMM] = {NULL, NULL, "chemm", "zhemm"},
    [FAMILY_SYRK] = {"ssyrk", "dsyrk", "csyrk", "zsyrk"},
    [FAMILY_HERK] = {NULL, NULL, "cherk", "zherk"},
    [FAMILY_SYR2K] = {"ssyr2k", "dsyr2k", "csyr2k", "zsyr2k"},
    [FAMILY_HER2K] = {NULL, NULL, "cher2k", "zher2k"},
    [FAMILY_TRMM] = {"strmm", "dtrmm", "ctrmm", "ztrmm"},
    [FAMILY_TRSM] = {"strsm", "dtrsm", "ctrsm", "ztrsm"},
};

const char *routine_name(Routine routine) {
    return routine_names[routine.family][routine.precision];
}

bool routine_parse(const char *name, Routine *routine) {
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
            const char *known = routine_names[family][precision];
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
