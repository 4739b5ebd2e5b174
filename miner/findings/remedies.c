#include "miner/findings/remedies.h"

/* Where a language has no solver for a problem, the general one serves. */
static const char *const REMEDIES[LANGUAGE_COUNT][PROBLEM_COUNT] = {
    [LANGUAGE_NATIVE] =
        {[PROBLEM_GENERAL] = "call getrf once, and getrs for each right-hand side",
         [PROBLEM_DEFINITE] = "call potrf once, and potrs for each right-hand side",
         [PROBLEM_SYMMETRIC] = "call sytrf once, and sytrs for each right-hand side",
         [PROBLEM_HERMITIAN] = "call hetrf once, and hetrs for each right-hand side",
         [PROBLEM_LEAST_SQUARES] = "call geqrf once, and ormqr and trtrs for each right-hand side, "
                                   "or keep its SVD if it lacks full column rank"},
    [LANGUAGE_PYTHON] =
        {[PROBLEM_GENERAL] =
             "call scipy.linalg's lu_factor once, and lu_solve for each right-hand side",
         [PROBLEM_DEFINITE] =
             "call scipy.linalg's cho_factor once, and cho_solve for each right-hand side",
         [PROBLEM_LEAST_SQUARES] =
             "keep q, r = np.linalg.qr(a) and use solve_triangular(r, q.conj().T @ b), "
             "or keep pinv(a) if it lacks full column rank"},
    [LANGUAGE_R] =
        {[PROBLEM_GENERAL] = "keep f <- qr(a) and use solve(f, b), or chol and backsolve if it is "
                             "positive definite",
         [PROBLEM_DEFINITE] =
             "keep r <- chol(a) and use backsolve(r, backsolve(r, b, transpose = TRUE))",
         [PROBLEM_LEAST_SQUARES] =
             "keep f <- qr(x) and use qr.coef(f, y), or give lm all responses as one matrix"},
    [LANGUAGE_OCTAVE] = {[PROBLEM_GENERAL] = "keep [L, U, P] = lu(A) and use U \\ (L \\ (P * b))",
                         [PROBLEM_DEFINITE] = "keep R = chol(A) and use R \\ (R' \\ b)",
                         [PROBLEM_LEAST_SQUARES] =
                             "keep [Q, R] = qr(A, 0) and use R \\ (Q' * b), or keep pinv(A) if it "
                             "lacks full column rank"},
    [LANGUAGE_JULIA] = {[PROBLEM_GENERAL] = "keep F = lu(A) and use F \\ b",
                        [PROBLEM_DEFINITE] = "keep F = cholesky(A) and use F \\ b",
                        [PROBLEM_SYMMETRIC] = "keep F = bunchkaufman(A) and use F \\ b",
                        [PROBLEM_HERMITIAN] = "keep F = bunchkaufman(A) and use F \\ b",
                        [PROBLEM_LEAST_SQUARES] = "keep F = qr(A, ColumnNorm()) and use F \\ b"},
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

Remedy factoring_remedy(const Site *site) {
    const char *const *remedies = REMEDIES[site_language(site)];
    const RoutineTraits *traits = traits_of(site->routine);
    if (!traits->factors) {
        return (Remedy){0};
    }
    const char *clause = remedies[traits->problem];
    return (Remedy){clause ? clause : remedies[PROBLEM_GENERAL], traits->solves};
}
