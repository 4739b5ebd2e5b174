/* The kinds of finding. Each includer defines both macros, and FACTS or WORDS if it uses them.
 *
 * KIND(id,
 *      FACTS(the fields of a Kind),      see kinds.h
 *      WORDS(the fields of a Wording))   see miner/advice/explanation.h
 *
 * An analysis adds a TALLIED_KIND up in a Tally's wastes, which summaries store under its key.
 * Examples are in the order native code, Python, R, Octave, Julia. */

/* clang-format off */
KIND(NONE, FACTS("none"), WORDS(NULL))

KIND(INVARIANT,
     FACTS("loop-invariant", SURE_EXACT, CHANGES_NOTHING, .edit = KIND_RECURRING),
     WORDS(explain_invariant, .of_line = explain_repeating_line))
KIND(RECURRING,
     FACTS("recurring", SURE_EXACT, CHANGES_NOTHING, .edit = KIND_RECURRING),
     WORDS(explain_recurring, .of_line = explain_repeating_line))
KIND(DUPLICATE,
     FACTS("duplicate", SURE_EXACT, CHANGES_NOTHING, .edit = KIND_RECURRING),
     WORDS(explain_duplicate, .of_line = explain_repeating_line))
KIND(GROWING,
     FACTS("growing", SURE_EXACT, CHANGES_ROUNDING, .edit = KIND_OVERLAP),
     WORDS(explain_growing))
KIND(OVERLAP,
     FACTS("overlap", SURE_EXACT, CHANGES_ROUNDING, .edit = KIND_OVERLAP),
     WORDS(explain_overlap))
KIND(SLICES,
     FACTS("few-changes", SURE_EXACT, CHANGES_ROUNDING),
     WORDS(explain_slices))
TALLIED_KIND(SAME_MATRIX, "same_matrix",
     FACTS("same-matrix", SURE_EXACT, CHANGES_ROUNDING),
     WORDS(explain_same_matrix))
TALLIED_KIND(DUPLICATE_ROWS, "duplicate_rows",
     FACTS("duplicate-rows", SURE_EXACT, CHANGES_ROUNDING),
     WORDS(explain_flops, .seen = "are on rows or columns that equal another of the same call",
           .remedy = "Multiply each distinct one once, and copy its result to the others"))
KIND(ACROSS,
     FACTS("across-processes", SURE_EXACT, CHANGES_NOTHING),
     WORDS(NULL, .of_line = explain_across))

KIND(NEAR,
     FACTS("near-repeat", SURE_APPROXIMATE, CHANGES_VALUES),
     WORDS(explain_near,
           .remedy = "If that error is acceptable, cache results and reuse the nearest one"))
KIND(DRIFT,
     FACTS("drift", SURE_APPROXIMATE, CHANGES_VALUES),
     WORDS(explain_drift, .remedy = "If some error is acceptable, recompute it less often"))

/* From here to CONSTANT, the product can go. */
TALLIED_KIND(ZERO, "zero",
     FACTS("zero", SURE_EXACT, CHANGES_NOTHING, .is_rewrite = true),
     WORDS(explain_factor, .seen = "all zeros", .remedy = "Skip the product, which is zero",
           .condition = "That holds unless the other factor has a NaN or an infinity."))
TALLIED_KIND(IDENTITY, "identity",
     FACTS("identity", SURE_EXACT, CHANGES_NOTHING, .is_rewrite = true),
     WORDS(explain_factor, .seen = "the identity",
           .remedy = "Skip the product, and use the other factor"))
TALLIED_KIND(DIAGONAL, "diagonal",
     FACTS("diagonal", SURE_EXACT, CHANGES_NOTHING, .is_rewrite = true),
     WORDS(explain_factor, .seen = "diagonal", .remedy = "Scale the other factor's rows or columns",
           .examples = {"scal on each",
                        "d[:, None] * b for np.diag(d) @ b, and a * d for a @ np.diag(d)",
                        "d * b for diag(d) %*% b, and sweep(a, 2, d, \"*\") for a %*% diag(d)",
                        "d .* b for diag(d) * b, and a .* d.' for a * diag(d)",
                        "Diagonal(d) in place of diagm(d)"}))
TALLIED_KIND(CONSTANT, "constant",
     FACTS("constant", SURE_EXACT, CHANGES_ROUNDING, .is_rewrite = true),
     WORDS(explain_factor, .seen = "one value throughout",
           .remedy = "Sum the other factor once, scale that and repeat it",
           .examples = {"one gemv with a vector of that value",
                        "c * a.sum(axis=1, keepdims=True), or c * b.sum(axis=0), which broadcast",
                        "c * rowSums(a), or c * colSums(b)", "c * sum(a, 2), or c * sum(b, 1)",
                        "c * sum(a, dims=2), or c * sum(b, dims=1)"}))
TALLIED_KIND(TRIANGULAR, "triangular",
     FACTS("triangular", SURE_EXACT, CHANGES_ROUNDING, .is_rewrite = true),
     WORDS(explain_factor, .seen = "triangular",
           .remedy = "A triangular product takes half the work",
           .examples = {"trmm or trmv",
                        "scipy.linalg.blas's trmm or trmv, such as dtrmm(1, a, b, lower=True)",
                        "Matrix::tril(a) or Matrix::triu(a) as the factor",
                        "trmm, which Octave reaches only from an oct-file",
                        "LowerTriangular(a) or UpperTriangular(a) as the factor"}))
TALLIED_KIND(SYMMETRIC, "symmetric",
     FACTS("symmetric", SURE_EXACT, CHANGES_ROUNDING, .is_rewrite = true),
     WORDS(explain_symmetric, .seen = "multiply a matrix by its own transpose",
           .remedy = "The result is symmetric, so half of it is enough",
           .examples = {"syrk, which fills one triangle", "a @ a.T on the very same array",
                        "crossprod(x) for t(x) %*% x, and tcrossprod(x) for x %*% t(x)",
                        "a' * a or a * a' in one expression",
                        "a' * a or a * a' on the very same array"}))
TALLIED_KIND(BATCH, "batch",
     FACTS("batch", SURE_CONDITIONAL, CHANGES_ROUNDING, .is_rewrite = true, .keeps_flops = true),
     WORDS(explain_calls, .seen = "multiply one matrix by the next vector of one array",
           .remedy = "Multiply all of those vectors at once",
           .examples = {"one gemm", "vectors @ a.T for a loop of a @ v",
                        "one %*% by the whole matrix", "one product with the whole matrix",
                        "one product with the whole matrix"},
           .condition = "That holds unless a vector depends on an earlier result."))
/* From here to INVERSE, they lie between two calls. */
TALLIED_KIND(TRANSPOSED, "transposed",
     FACTS("transposed", SURE_EXACT, CHANGES_ROUNDING, .is_rewrite = true),
     WORDS(explain_pair, .seen = "give the transpose of a product at",
           .remedy = "Keep that result and transpose it",
           .examples = {NULL, "p.T", "t(p)", "p.'", "transpose(p)"}))
TALLIED_KIND(ORDER, "order",
     FACTS("order", SURE_CONDITIONAL, CHANGES_ROUNDING, .is_rewrite = true),
     WORDS(explain_chain, .seen = "are part of a product of products, with",
           .remedy = "Move the parentheses",
           .condition = "That saves nothing if other code reads the product in between, which "
                        "cannot be seen."))
TALLIED_KIND(INVERSE, "inverse",
     FACTS("inverse", SURE_CONDITIONAL, CHANGES_ROUNDING, .is_rewrite = true),
     WORDS(explain_pair, .seen = "invert a matrix that then multiplies only a few vectors, at",
           .remedy = "Solve instead",
           .examples = {"getrf or potrf once, and getrs or potrs", "np.linalg.solve(a, b)",
                        "solve(a, b)", "a \\ b", "a \\ b"},
           .condition = "That saves nothing if other code reads the inverse, which cannot be "
                        "seen."))
KIND(UNREAD,
     FACTS("unread", SURE_SAMPLED, CHANGES_ROUNDING, .is_rewrite = true),
     WORDS(explain_unread, .remedy = "Compute that part alone",
           .condition = "That holds if the elements which were not watched are not read either."))
/* clang-format on */

#include "miner/analysis/causes.inc"

#undef KIND
#undef TALLIED_KIND
