/* Rows of the table of kinds: why calls are slow, other than by doing needless work. Several rows
 * share a name, each with its own evidence and remedy. */

/* clang-format off */
#define CAUSE(id, name, sureness, changes, scope, ...)                                             \
    KIND(id, FACTS(name, SURE_##sureness, CHANGES_##changes, .is_cause = true,                     \
                   .is_of_run = (scope)), WORDS(NULL, .of_cause = __VA_ARGS__))
#define OF_A_LINE false
#define OF_THE_RUN true

CAUSE(SYMMETRIC_EIGEN, "driver", EXACT, EQUIVALENT, OF_A_LINE,
      explain_pattern, .seen = "symmetric", .remedy = "Use the eigensolver for symmetric matrices",
      .examples = {"syevd or heevd", "np.linalg.eigh or eigvalsh", "eigen(a, symmetric = TRUE)",
                   "eig((a + a') / 2)", "eigen(Hermitian(a))"},
      .effect = "The order of the eigenvalues and the signs of the vectors may change.")
CAUSE(DEFINITE_SOLVE, "driver", CONDITIONAL, ROUNDING, OF_A_LINE,
      explain_pattern, .seen = "symmetric with a positive diagonal",
      .remedy = "Cholesky's factorization takes half the work",
      .examples = {"posv or potrf", "scipy.linalg's cho_factor and cho_solve",
                   "r <- chol(a), then backsolve or chol2inv", "R = chol(A)", "cholesky(Hermitian(A))"},
      .condition = "That holds if the matrix is positive definite.")
CAUSE(TRIANGULAR_SOLVE, "driver", EXACT, ROUNDING, OF_A_LINE,
      explain_pattern, .seen = "triangular", .remedy = "It needs no factorization, only substitution",
      .examples = {"trtrs", "scipy.linalg.solve_triangular", "backsolve or forwardsolve",
                   "linsolve with the option UT or LT", "UpperTriangular(A) or LowerTriangular(A)"})
CAUSE(DIAGONAL_MATRIX, "driver", EXACT, EQUIVALENT, OF_A_LINE,
      explain_pattern, .seen = "diagonal", .remedy = "Work with its diagonal as a vector",
      .examples = {NULL, "b / d for a solve", "b / d for a solve", "b ./ d for a solve",
                   "Diagonal(d)"},
      .effect = "The last bits, and the order of any eigenvalues, may change.")
CAUSE(BANDED_SOLVE, "driver", EXACT, ROUNDING, OF_A_LINE,
      explain_pattern, .seen = "banded, with a bandwidth of", .remedy = "Use a solver for bands",
      .examples = {"gbsv, pbsv or gtsv", "scipy.linalg.solve_banded",
                   "Matrix::solve on a Matrix::bandSparse", "sparse(A) \\ b",
                   "Tridiagonal(A), or sparse(A)"})
CAUSE(TRIDIAGONAL_EIGEN, "driver", EXACT, EQUIVALENT, OF_A_LINE,
      explain_pattern, .seen = "tridiagonal", .remedy = "Give its two diagonals to a solver for those",
      .examples = {"stevd", "scipy.linalg.eigh_tridiagonal", NULL,
                   NULL, "eigen(SymTridiagonal(d, e))"},
      .effect = "The last bits, and the signs of vectors, may change.")
CAUSE(BLOCK_DIAGONAL, "driver", EXACT, EQUIVALENT, OF_A_LINE,
      explain_pattern, .seen = "block-diagonal, with blocks of order up to",
      .remedy = "Make the same call for each block",
      .effect = "The last bits, and the order and signs of any eigenvectors, may change.")
CAUSE(SLOW_DRIVER, "driver", EXACT, EQUIVALENT, OF_A_LINE,
      explain_slow_driver, .seen = "the algorithm is much slower for this size",
      .remedy = "Call that, which takes more work space",
      .examples = {NULL, "scipy.linalg's default driver for svd and lstsq, or driver=\"evd\" for eigh",
                   NULL, "for svd, call svd_driver(\"gesdd\") first",
                   "alg = LinearAlgebra.DivideAndConquer()"},
      .effect = "The last bits, and the signs of vectors, may change.")
CAUSE(FULL_SVD, "driver", CONDITIONAL, EQUIVALENT, OF_A_LINE,
      explain_shape, .seen = "gets singular vectors for all of its longer side",
      .remedy = "Ask for the thin decomposition",
      .examples = {"the job S", "full_matrices=False", "svd(x) with the default nu and nv",
                   "svd(A, \"econ\")", "svd(A) without full = true"},
      .effect = "The last bits, and the signs of vectors, may change.",
      .condition = "That holds unless the program uses the vectors that have no singular value.")
CAUSE(FILL, "driver", EXACT, NOTHING, OF_A_LINE,
      explain_walk, .seen = "copies one element with a stride of 0, which no library is tuned for",
      .remedy = "Fill the array with memset, a plain loop or an array assignment")
CAUSE(COLUMN_DOTS, "driver", CONDITIONAL, ROUNDING, OF_A_LINE,
      explain_walk, .seen = "strides through one column of a matrix after another",
      .remedy = "Take all the columns at once",
      .examples = {"one gemv or gemm", "one @ or np.tensordot", "one crossprod", "one product",
                   "one product"},
      .condition = "That holds unless a call depends on an earlier one's result.")

CAUSE(SPARSE, "sparse", EXACT, ROUNDING, OF_A_LINE,
      explain_pattern, .remedy = "Store it as a sparse matrix",
      .examples = {"compressed rows, with a sparse library's product", "scipy.sparse.csr_array(a)",
                   "Matrix::Matrix(a, sparse = TRUE)", "sparse(a)", "SparseArrays.sparse(a)"})

CAUSE(SMALL_CALLS, "small-calls", CONDITIONAL, ROUNDING, OF_A_LINE,
      explain_small_calls, .seen = "Such calls are too small to be efficient",
      .remedy = "Make one call for many",
      .examples = {"one gemm on an array of the vectors, or a plain loop for the compiler to inline",
                   "stack the arrays, as in points @ a.T or np.linalg.solve(stack, b)",
                   "bind the vectors into a matrix", "put the vectors into a matrix",
                   "put the vectors into a matrix, or use StaticArrays"},
      .condition = "That holds if no call needs an earlier one's result, and the rest of the loop "
                   "can work on whole arrays too.")

CAUSE(UNTUNED_LIBRARY, "library", EXACT, ROUNDING, OF_THE_RUN,
      explain_library, .seen = "is a reference BLAS, or another that is not tuned",
      .title = "The BLAS library",
      .remedy = INSTALL_OPENBLAS ", and have the program load that; opscope doctor lists the "
                "libraries that are installed")
CAUSE(OLD_KERNELS, "library", EXACT, ROUNDING, OF_THE_RUN,
      explain_library, .seen = "which is an older processor than this one",
      .title = "The library's kernels")

/* From here to BUSY_MACHINE, threads wait for a processor. */
CAUSE(TWO_POOLS, "threads", EXACT, NOTHING, OF_THE_RUN,
      explain_contention, .seen = ", and the idle threads of each spin while the other works",
      .title = "Two pools of threads")
CAUSE(WORKER_POOLS, "threads", EXACT, ROUNDING, OF_THE_RUN,
      explain_contention, .seen = "", .title = "Too many threads")
CAUSE(QUOTA, "threads", EXACT, ROUNDING, OF_THE_RUN,
      explain_contention, .seen = "", .title = "Too many threads")
CAUSE(CROWDED, "threads", EXACT, ROUNDING, OF_THE_RUN,
      explain_contention, .seen = "", .title = "Too many threads")
CAUSE(OTHER_THREADS, "threads", EXACT, ROUNDING, OF_THE_RUN,
      explain_contention, .seen = "", .title = "Too many threads")
CAUSE(BUSY_MACHINE, "threads", CONDITIONAL, ROUNDING, OF_THE_RUN,
      explain_contention, .seen = " that other programs wanted too",
      .title = "Threads on a busy machine",
      .condition = "That holds for as long as the machine is so busy.")
CAUSE(IDLE_CORES, "threads", EXACT, ROUNDING, OF_THE_RUN,
      explain_idle_cores, .seen = "makes large calls on one thread", .title = "Idle cores")

CAUSE(INTEGER_PRODUCT, "outside-blas", CONDITIONAL, NOTHING, OF_THE_RUN,
      explain_slow_path, .seen = "multiplies matrices of integers or booleans without BLAS",
      .title = "numpy's integer product",
      .remedy = "Convert the factors with astype(float), and the result back",
      .condition = "That holds if all sums stay under 2^53.")
CAUSE(NUMPY_PRODUCT, "outside-blas", EXACT, ROUNDING, OF_THE_RUN,
      explain_slow_path, .seen = "multiplies float16, or arrays with gaps, without BLAS",
      .title = "numpy's own product",
      .remedy = "Give it np.ascontiguousarray of each factor, in float32 or float64")
CAUSE(EINSUM, "outside-blas", CONDITIONAL, ROUNDING, OF_THE_RUN,
      explain_slow_path, .seen = "is a loop of einsum's own", .title = "numpy's einsum",
      .remedy = "Pass optimize=True, or use @, so that it reaches BLAS",
      .condition = "That holds for a product of large matrices, such as ij,jk->ik. It does not "
                   "for dots of rows, or stacks of small matrices.")
CAUSE(NUMPY_LOOP, "outside-blas", CONDITIONAL, ROUNDING, OF_THE_RUN,
      explain_slow_path, .seen = "multiplies integer matrices, or is einsum's",
      .title = "A loop of numpy's",
      .remedy = "Convert integers with astype(float), and pass optimize=True to einsum")
CAUSE(R_PRODUCT, "outside-blas", CONDITIONAL, ROUNDING, OF_THE_RUN,
      explain_slow_path, .seen = "multiplies without BLAS, as R does where a factor has an NA",
      .title = "R's own product",
      .remedy = "Replace or drop the NAs first, or set options(matprod = \"blas\")",
      .condition = "With that option, a result may lack an NA that R would have given it.")
CAUSE(R_COVARIANCE, "outside-blas", CONDITIONAL, ROUNDING, OF_THE_RUN,
      explain_slow_path, .seen = "computes cor or cov without BLAS", .title = "R's cor or cov",
      .remedy = "Use crossprod(scale(x)) / (nrow(x) - 1), and for cov, scale(x, scale = FALSE)",
      .condition = "That holds if the data has no NA.")
CAUSE(JULIA_PRODUCT, "outside-blas", CONDITIONAL, ROUNDING, OF_THE_RUN,
      explain_slow_path, .seen = "is Julia's generic product, which serves integers and views with gaps",
      .title = "A loop of Julia's", .remedy = "Make both factors a Matrix{Float64}")
CAUSE(FORTRAN_MATMUL, "outside-blas", EXACT, ROUNDING, OF_THE_RUN,
      explain_slow_path, .seen = "is gfortran's own matmul", .title = "Fortran's matmul",
      .remedy = "Compile with -fexternal-blas, and link a BLAS")
/* clang-format on */

#undef CAUSE
