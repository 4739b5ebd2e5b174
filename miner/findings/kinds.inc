/* The kinds of finding. Each includer defines KIND, and the words of the fields that it uses.
 *
 * KIND(id,
 *      FACTS(the fields of a Kind),      see kinds.h
 *      WORDS(the fields of a Wording))   see miner/advice/explanation.h
 *
 * Examples are in the order native code, Python, R, Octave, Julia. */

/* clang-format off */
KIND(NONE, FACTS("none"), WORDS(NULL))

KIND(INVARIANT,
     FACTS("loop-invariant", SURE_EXACT, CHANGES_NOTHING, .edit = KIND_RECURRING),
     WORDS(explain_repeats, .of_line = explain_repeating_line,
           .remedy = "Hoist it out of the loop: the operands are those of the call before"))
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
KIND(SAME_MATRIX,
     FACTS("same-matrix", SURE_EXACT, CHANGES_ROUNDING, TALLIED(WASTE_SAME_MATRIX)),
     WORDS(explain_same_matrix, .remedy = "Factor it once"))
KIND(DUPLICATE_ROWS,
     FACTS("duplicate-rows", SURE_EXACT, CHANGES_ROUNDING, TALLIED(WASTE_DUPLICATE_ROWS)),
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

KIND(ZERO,
     FACTS("zero", SURE_EXACT, CHANGES_NOTHING, REWRITE(WASTE_ZERO)),
     WORDS(explain_factor, .seen = "all zeros", .remedy = "Skip the product, which is zero",
           .condition = "That holds unless the other factor has a NaN or an infinity."))
KIND(IDENTITY,
     FACTS("identity", SURE_EXACT, CHANGES_NOTHING, REWRITE(WASTE_IDENTITY)),
     WORDS(explain_factor, .seen = "the identity",
           .remedy = "Skip the product, and use the other factor"))
KIND(DIAGONAL,
     FACTS("diagonal", SURE_EXACT, CHANGES_NOTHING, REWRITE(WASTE_DIAGONAL)),
     WORDS(explain_factor, .seen = "diagonal", .remedy = "Scale the other factor's rows or columns",
           .examples = {"scal on each",
                        "d[:, None] * b for np.diag(d) @ b, and a * d for a @ np.diag(d)",
                        "d * b for diag(d) %*% b, and sweep(a, 2, d, \"*\") for a %*% diag(d)",
                        "d .* b for diag(d) * b, and a .* d.' for a * diag(d)",
                        "Diagonal(d) in place of diagm(d)"}))
KIND(CONSTANT,
     FACTS("constant", SURE_EXACT, CHANGES_ROUNDING, REWRITE(WASTE_CONSTANT)),
     WORDS(explain_factor, .seen = "one value throughout",
           .remedy = "Sum the other factor once, scale that and repeat it",
           .examples = {"one gemv with a vector of that value",
                        "c * a.sum(axis=1, keepdims=True), or c * b.sum(axis=0), which broadcast",
                        "c * rowSums(a), or c * colSums(b)", "c * sum(a, 2), or c * sum(b, 1)",
                        "c * sum(a, dims=2), or c * sum(b, dims=1)"}))
KIND(TRIANGULAR,
     FACTS("triangular", SURE_EXACT, CHANGES_ROUNDING, REWRITE(WASTE_TRIANGULAR)),
     WORDS(explain_factor, .seen = "triangular",
           .remedy = "A triangular product takes half the work",
           .examples = {"trmm or trmv",
                        "scipy.linalg.blas's trmm or trmv, such as dtrmm(1, t, b, lower=True)",
                        "Matrix::tril(t) or Matrix::triu(t) as the factor",
                        "trmm, which Octave reaches only from an oct-file",
                        "LowerTriangular(t) or UpperTriangular(t) as the factor"}))
KIND(SYMMETRIC,
     FACTS("symmetric", SURE_EXACT, CHANGES_ROUNDING, REWRITE(WASTE_SYMMETRIC)),
     WORDS(explain_calls, .seen = "multiply a matrix by its own transpose",
           .remedy = "The result is symmetric, so half of it is enough",
           .examples = {"syrk or herk",
                        "a @ a.T on the very same array, or scipy.linalg.blas's syrk or herk",
                        "crossprod(x) for t(x) %*% x, and tcrossprod(x) for x %*% t(x)",
                        "a' * a or a * a' in one expression",
                        "a' * a or a * a' on the very same array"}))
KIND(BATCH,
     FACTS("batch", SURE_EXACT, CHANGES_ROUNDING, REWRITE(WASTE_BATCH), .keeps_flops = true),
     WORDS(explain_calls, .seen = "multiply one matrix by the next vector of one array",
           .remedy = "Multiply all of those vectors at once",
           .examples = {"one gemm", "vectors @ a.T for a loop of a @ v",
                        "one %*% by the whole matrix", "one product with the whole matrix",
                        "one product with the whole matrix"},
           .condition = "That needs the vectors to be known beforehand, as they were here."))
KIND(TRANSPOSED,
     FACTS("transposed", SURE_EXACT, CHANGES_ROUNDING, REWRITE(WASTE_TRANSPOSED)),
     WORDS(explain_pair, .seen = "give the transpose of a product at",
           .remedy = "Keep that result and transpose it",
           .examples = {NULL, "p.T", "t(p)", "p.'", "transpose(p)"}))
KIND(ORDER,
     FACTS("order", SURE_CONDITIONAL, CHANGES_ROUNDING, REWRITE(WASTE_ORDER)),
     WORDS(explain_chain, .seen = "are part of a product of products, with",
           .remedy = "Move the parentheses",
           .condition = "That saves nothing if other code reads the product in between, which "
                        "cannot be seen."))
KIND(INVERSE,
     FACTS("inverse", SURE_CONDITIONAL, CHANGES_ROUNDING, REWRITE(WASTE_INVERSE)),
     WORDS(explain_pair, .seen = "invert a matrix that then multiplies only a few vectors, at",
           .remedy = "Solve instead",
           .examples = {"getrf or potrf once, and getrs or potrs", "np.linalg.solve(a, b)",
                        "solve(a, b)", "a \\ b", "a \\ b"},
           .condition = "That saves nothing if other code reads the inverse, which cannot be seen."))
KIND(UNREAD,
     FACTS("unread", SURE_SAMPLED, CHANGES_ROUNDING, REWRITE(WASTE_UNREAD)),
     WORDS(explain_unread, .remedy = "Compute that part alone"))
/* clang-format on */
