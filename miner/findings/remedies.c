#include "miner/findings/remedies.h"

typedef enum { GENERAL, DEFINITE, SYMMETRIC, HERMITIAN, LEAST_SQUARES, PROBLEM_COUNT } Problem;

/* Where a language has no solver for a problem, the general one serves. */
static const char *const REMEDIES[LANGUAGE_COUNT][PROBLEM_COUNT] = {
    [LANGUAGE_NATIVE] = {[GENERAL] = "call getrf once, and getrs for each right-hand side",
                         [DEFINITE] = "call potrf once, and potrs for each right-hand side",
                         [SYMMETRIC] = "call sytrf once, and sytrs for each right-hand side",
                         [HERMITIAN] = "call hetrf once, and hetrs for each right-hand side",
                         [LEAST_SQUARES] =
                             "call geqrf once, and ormqr and trtrs for each right-hand side, "
                             "or keep its SVD if it lacks full column rank"},
    [LANGUAGE_PYTHON] =
        {[GENERAL] = "call scipy.linalg's lu_factor once, and lu_solve for each right-hand side",
         [DEFINITE] = "call scipy.linalg's cho_factor once, and cho_solve for each right-hand side",
         [LEAST_SQUARES] =
             "keep q, r = np.linalg.qr(a) and use solve_triangular(r, q.conj().T @ b), "
             "or keep pinv(a) if it lacks full column rank"},
    [LANGUAGE_R] =
        {[GENERAL] = "keep f <- qr(a) and use solve(f, b), or chol and backsolve if it is "
                     "positive definite",
         [DEFINITE] = "keep r <- chol(a) and use backsolve(r, backsolve(r, b, transpose = TRUE))",
         [LEAST_SQUARES] =
             "keep f <- qr(x) and use qr.coef(f, y), or give lm all responses as one matrix"},
    [LANGUAGE_OCTAVE] = {[GENERAL] = "keep [L, U, P] = lu(A) and use U \\ (L \\ (P * b))",
                         [DEFINITE] = "keep R = chol(A) and use R \\ (R' \\ b)",
                         [LEAST_SQUARES] =
                             "keep [Q, R] = qr(A, 0) and use R \\ (Q' * b), or keep pinv(A) if it "
                             "lacks full column rank"},
    [LANGUAGE_JULIA] = {[GENERAL] = "keep F = lu(A) and use F \\ b",
                        [DEFINITE] = "keep F = cholesky(A) and use F \\ b",
                        [SYMMETRIC] = "keep F = bunchkaufman(A) and use F \\ b",
                        [HERMITIAN] = "keep F = bunchkaufman(A) and use F \\ b",
                        [LEAST_SQUARES] = "keep F = qr(A, ColumnNorm()) and use F \\ b"},
};

LanguageName site_language(const Site *site) {
    /* Traces of format 1.0, and unknown versions, have the interpreter's native frames. */
    static const char *const libraries[LANGUAGE_COUNT] = {"", "libpython", "libR.", "liboct",
                                                          "libjulia"};
    for (size_t depth = 0; depth < site->stack.count; depth++) {
        const Frame *frame = &site->stack.frames[depth];
        for (LanguageName language = LANGUAGE_PYTHON; language < LANGUAGE_COUNT; language++) {
            if (frame_language(frame) == language ||
                starts_with(frame->module, libraries[language])) {
                return language;
            }
        }
        if (frame_is_users(frame)) {
            break;
        }
    }
    return LANGUAGE_NATIVE;
}

static const struct {
    Family family;
    Problem problem;
    bool also_solves;
} FACTORING[] = {
    {FAMILY_GETRF, GENERAL, false},       {FAMILY_GESV, GENERAL, true},
    {FAMILY_POTRF, DEFINITE, false},      {FAMILY_POSV, DEFINITE, true},
    {FAMILY_SYTRF, SYMMETRIC, false},     {FAMILY_SYSV, SYMMETRIC, true},
    {FAMILY_HETRF, HERMITIAN, false},     {FAMILY_HESV, HERMITIAN, true},
    {FAMILY_GEQRF, LEAST_SQUARES, false}, {FAMILY_GELS, LEAST_SQUARES, true},
    {FAMILY_GEQP3, LEAST_SQUARES, false}, {FAMILY_GELSY, LEAST_SQUARES, true},
    {FAMILY_QRDC2, LEAST_SQUARES, false}, {FAMILY_QRLS, LEAST_SQUARES, true},
    {FAMILY_GELSD, LEAST_SQUARES, true},
};

Remedy factoring_remedy(const Site *site) {
    const char *const *remedies = REMEDIES[site_language(site)];
    for (size_t i = 0; i < sizeof FACTORING / sizeof *FACTORING; i++) {
        if (FACTORING[i].family == site->routine.family) {
            const char *clause = remedies[FACTORING[i].problem];
            return (Remedy){clause ? clause : remedies[GENERAL], FACTORING[i].also_solves};
        }
    }
    return (Remedy){0};
}
