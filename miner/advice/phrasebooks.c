#include "miner/advice/phrasebooks.h"

/* clang-format off */
static const Phrasebook PHRASEBOOKS[LANGUAGE_COUNT] = {
    [LANGUAGE_NATIVE] = {
        .times = " ", .diagonal = "one dot for each element",
        .factoring = {
            [PROBLEM_GENERAL] = "call getrf once, and getrs for each right-hand side",
            [PROBLEM_DEFINITE] = "call potrf once, and potrs for each right-hand side",
            [PROBLEM_SYMMETRIC] = "call sytrf once, and sytrs for each right-hand side",
            [PROBLEM_HERMITIAN] = "call hetrf once, and hetrs for each right-hand side",
            [PROBLEM_LEAST_SQUARES] = "call geqrf once, and ormqr and trtrs for each right-hand "
                                      "side, or keep its SVD if it lacks full column rank"}},
    [LANGUAGE_PYTHON] = {
        .library = "libpython", .times = " @ ", .diagonal = "np.einsum(\"ij,ji->i\", a, b)",
        .factoring = {
            [PROBLEM_GENERAL] = "call scipy.linalg's lu_factor once, and lu_solve for each "
                                "right-hand side",
            [PROBLEM_DEFINITE] = "call scipy.linalg's cho_factor once, and cho_solve for each "
                                 "right-hand side",
            [PROBLEM_LEAST_SQUARES] = "keep q, r = np.linalg.qr(a) and use solve_triangular(r, "
                                      "q.conj().T @ b), or keep pinv(a) if it lacks full column "
                                      "rank"}},
    [LANGUAGE_R] = {
        .library = "libR.", .hides_blas = true, .times = " %*% ", .diagonal = "rowSums(a * t(b))",
        .factoring = {
            [PROBLEM_GENERAL] = "keep f <- qr(a, LAPACK = TRUE) and use solve(f, b), or chol and "
                                "backsolve if it is positive definite",
            [PROBLEM_DEFINITE] = "keep r <- chol(a) and use backsolve(r, backsolve(r, b, "
                                 "transpose = TRUE))",
            [PROBLEM_LEAST_SQUARES] = "keep f <- qr(x) and use qr.coef(f, y), or give lm all "
                                      "responses as one matrix"}},
    [LANGUAGE_OCTAVE] = {
        .library = "liboct", .hides_blas = true, .times = " * ", .diagonal = "sum(a .* b.', 2)",
        .factoring = {
            [PROBLEM_GENERAL] = "keep [L, U, P] = lu(A) and use U \\ (L \\ (P * b))",
            [PROBLEM_DEFINITE] = "keep R = chol(A) and use R \\ (R' \\ b)",
            [PROBLEM_LEAST_SQUARES] = "keep [Q, R] = qr(A, 0) and use R \\ (Q' * b), or keep "
                                      "pinv(A) if it lacks full column rank"}},
    [LANGUAGE_JULIA] = {
        .library = "libjulia", .hides_blas = true, .times = " * ",
        .diagonal = "vec(sum(a .* transpose(b), dims=2))",
        .factoring = {
            [PROBLEM_GENERAL] = "keep F = lu(A) and use F \\ b",
            [PROBLEM_DEFINITE] = "keep F = cholesky(A) and use F \\ b",
            [PROBLEM_SYMMETRIC] = "keep F = bunchkaufman(A) and use F \\ b",
            [PROBLEM_HERMITIAN] = "keep F = bunchkaufman(A) and use F \\ b",
            [PROBLEM_LEAST_SQUARES] = "keep F = qr(A, ColumnNorm()) and use F \\ b"}},
};
/* clang-format on */

LanguageName site_language(const Site *site) {
    for (size_t depth = 0; depth < site->stack.count; depth++) {
        const Frame *frame = &site->stack.frames[depth];
        for (LanguageName language = LANGUAGE_PYTHON; language < LANGUAGE_COUNT; language++) {
            if (frame_language(frame) == language ||
                starts_with(frame->module, PHRASEBOOKS[language].library)) {
                return language;
            }
        }
        if (frame_is_users(frame)) {
            break;
        }
    }
    return LANGUAGE_NATIVE;
}

const Phrasebook *phrasebook_of(const Site *site) {
    return &PHRASEBOOKS[site_language(site)];
}

Terms terms_of(const Site *site, Role role) {
    bool is_gemv = is_matrix_by_vector(site->routine);
    Terms terms = {role_name(role), is_gemv && role == ROLE_RHS ? "element" : "row", "column"};
    if (!phrasebook_of(site)->hides_blas || !is_product(site->routine)) {
        return terms;
    }
    static const char *const names[][FACTOR_COUNT] = {{"the left matrix", "the right matrix"},
                                                      {"the matrix", "the vector"}};
    terms.name = names[is_gemv][role];
    if (2 * site->tally.transposed_calls[role] > site->tally.fingerprinted_calls) {
        terms = (Terms){terms.name, terms.column, terms.row};
    }
    return terms;
}

const char *factoring_remedy(const Site *site) {
    const char *const *remedies = phrasebook_of(site)->factoring;
    const RoutineTraits *traits = traits_of(site->routine);
    if (!traits->factors) {
        return NULL;
    }
    return remedies[traits->problem] ? remedies[traits->problem] : remedies[PROBLEM_GENERAL];
}

bool may_be_part_of_solve(const Site *site) {
    return traits_of(site->routine)->factors && !traits_of(site->routine)->solves;
}
