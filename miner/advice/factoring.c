#include "miner/advice/factoring.h"

#include "miner/advice/terms.h"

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

const char *factoring_remedy(const Site *site) {
    const char *const *remedies = REMEDIES[site_language(site)];
    const RoutineTraits *traits = traits_of(site->routine);
    if (!traits->factors) {
        return NULL;
    }
    return remedies[traits->problem] ? remedies[traits->problem] : remedies[PROBLEM_GENERAL];
}

bool may_be_part_of_solve(const Site *site) {
    return traits_of(site->routine)->factors && !traits_of(site->routine)->solves;
}
