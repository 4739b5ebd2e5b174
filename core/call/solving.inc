/* Rows of the routine table: linear systems. */
ROUTINE(GETRF, SDCZ(getrf), LAPACK FACTORER(GENERAL),
        SIZE(m) SIZE(n) STRIDED(a) ARRAY(ipiv) INFO,
        READS(matrix(a, m, n)) NO_RHS WRITES(matrix(a, m, n)) WRITES(integers(ipiv, least(m, n)))
        FACTORS(LU, lu_cost(m, n)),
        (m, n, 0), lu_cost(m, n))

ROUTINE(GETRS, SDCZ(getrs), LAPACK SOLVER(GENERAL),
        TRANS(trans, "NTC") SIZE(n) SIZE(nrhs) STRIDED(a) ARRAY(ipiv) STRIDED(b) INFO,
        READS(op(trans, matrix(a, n, n))) READS(matrix(b, n, nrhs)) WRITES(matrix(b, n, nrhs))
        READS(integers(ipiv, n)),
        (n, n, nrhs), lu_solve_cost(n, nrhs))

ROUTINE(GESV, SDCZ(gesv), LAPACK DRIVER(GENERAL) SOLVES_BY(GETRS),
        SIZE(n) SIZE(nrhs) STRIDED(a) ARRAY(ipiv) STRIDED(b) INFO,
        READS(matrix(a, n, n)) READS(matrix(b, n, nrhs)) WRITES(matrix(b, n, nrhs))
        WRITES(matrix(a, n, n)) WRITES(integers(ipiv, n))
        FACTORS(LU, lu_cost(n, n)),
        (n, n, nrhs), both(lu_cost(n, n), lu_solve_cost(n, nrhs)))

ROUTINE(GETRI, SDCZ(getri), LAPACK INVERTS,
        SIZE(n) STRIDED(a) ARRAY(ipiv) SIZED_WORK(ELEMENTS) INFO,
        READS(matrix(a, n, n)) NO_RHS WRITES(matrix(a, n, n)) READS(integers(ipiv, n)),
        (n, n, 0), lu_inverse_cost(n))

/* LAPACK's own latdf takes a vector from the work space of such a small call. */
ROUTINE(GECON, SDCZ(gecon), LAPACK ESTIMATES,
        FLAG(norm, "1OI") SIZE(n) STRIDED(a) REAL_IF(true) ARRAY(rcond) WORK WORK INFO,
        READS(matrix(a, n, n)) NO_RHS WRITES(reals(rcond, 1))
        BEYOND_CACHE_IF(norm == 'I' && n <= 8),
        (n, n, 0), lu_solve_cost(n, CONDITION_SOLVES))

ROUTINE(POTRF, SDCZ(potrf), LAPACK FACTORER(DEFINITE),
        UPLO SIZE(n) STRIDED(a) INFO,
        READS(triangle(a, n, uplo, FILL_HERMITIAN)) NO_RHS WRITES(triangular(a, n, uplo, 'N'))
        FACTORS(CHOLESKY, cholesky_cost(n)),
        (n, n, 0), cholesky_cost(n))

ROUTINE(POTRS, SDCZ(potrs), LAPACK SOLVER(DEFINITE),
        UPLO SIZE(n) SIZE(nrhs) STRIDED(a) STRIDED(b) INFO,
        READS(triangular(a, n, uplo, 'N')) READS(matrix(b, n, nrhs)) WRITES(matrix(b, n, nrhs)),
        (n, n, nrhs), triangular_cost(n, 2 * nrhs))

ROUTINE(POSV, SDCZ(posv), LAPACK DRIVER(DEFINITE) SOLVES_BY(POTRS),
        UPLO SIZE(n) SIZE(nrhs) STRIDED(a) STRIDED(b) INFO,
        READS(triangle(a, n, uplo, FILL_HERMITIAN)) READS(matrix(b, n, nrhs))
        WRITES(matrix(b, n, nrhs)) WRITES(triangular(a, n, uplo, 'N'))
        FACTORS(CHOLESKY, cholesky_cost(n)),
        (n, n, nrhs), both(cholesky_cost(n), triangular_cost(n, 2 * nrhs)))

ROUTINE(POTRI, SDCZ(potri), LAPACK INVERTS,
        UPLO SIZE(n) STRIDED(a) INFO,
        READS(triangular(a, n, uplo, 'N')) NO_RHS WRITES(triangular(a, n, uplo, 'N')),
        (n, n, 0), cholesky_inverse_cost(n))

ROUTINE(POCON, SDCZ(pocon), LAPACK ESTIMATES,
        UPLO SIZE(n) STRIDED(a) REAL_IF(true) ARRAY(rcond) WORK WORK INFO,
        READS(triangular(a, n, uplo, 'N')) NO_RHS WRITES(reals(rcond, 1)),
        (n, n, 0), triangular_cost(n, 2 * CONDITION_SOLVES))

#define INDEFINITE_ROWS(factor, factor_names, apply, apply_names, solve, solve_names, method, fill) \
    ROUTINE(factor, factor_names, LAPACK FACTORER(method),                                         \
            UPLO SIZE(n) STRIDED(a) ARRAY(ipiv) SIZED_WORK(ELEMENTS) INFO,                         \
            READS(triangle(a, n, uplo, fill)) NO_RHS WRITES(triangular(a, n, uplo, 'N'))           \
            WRITES(integers(ipiv, n)) FACTORS(method, indefinite_cost(n)),                         \
            (n, n, 0), indefinite_cost(n))                                                         \
    ROUTINE(apply, apply_names, LAPACK SOLVER(method),                                             \
            UPLO SIZE(n) SIZE(nrhs) STRIDED(a) ARRAY(ipiv) STRIDED(b) INFO,                        \
            READS(triangular(a, n, uplo, 'N')) READS(matrix(b, n, nrhs))                           \
            WRITES(matrix(b, n, nrhs)) READS(integers(ipiv, n)),                                   \
            (n, n, nrhs), triangular_cost(n, 2 * nrhs))                                            \
    ROUTINE(solve, solve_names, LAPACK DRIVER(method),                                             \
            UPLO SIZE(n) SIZE(nrhs) STRIDED(a) ARRAY(ipiv) STRIDED(b) SIZED_WORK(ELEMENTS) INFO,   \
            READS(triangle(a, n, uplo, fill)) READS(matrix(b, n, nrhs))                            \
            WRITES(matrix(b, n, nrhs)) WRITES(triangular(a, n, uplo, 'N'))                         \
            WRITES(integers(ipiv, n)) FACTORS(method, indefinite_cost(n)),                         \
            (n, n, nrhs), both(indefinite_cost(n), triangular_cost(n, 2 * nrhs)))
INDEFINITE_ROWS(SYTRF, SDCZ(sytrf), SYTRS, SDCZ(sytrs), SYSV, SDCZ(sysv), SYMMETRIC, FILL_SYMMETRIC)
INDEFINITE_ROWS(HETRF, CZ(hetrf), HETRS, CZ(hetrs), HESV, CZ(hesv), HERMITIAN, FILL_HERMITIAN)

ROUTINE(TRTRS, SDCZ(trtrs), LAPACK,
        UPLO TRANS(trans, "NTC") DIAG SIZE(n) SIZE(nrhs) STRIDED(a) STRIDED(b) INFO,
        READS(op(trans, triangular(a, n, uplo, diag))) READS(matrix(b, n, nrhs))
        WRITES(matrix(b, n, nrhs)),
        (n, n, nrhs), triangular_cost(n, nrhs))

ROUTINE(TRTRI, SDCZ(trtri), LAPACK,
        UPLO DIAG SIZE(n) STRIDED(a) INFO,
        READS(triangular(a, n, uplo, diag)) NO_RHS WRITES(triangular(a, n, uplo, diag)),
        (n, n, 0), triangular_inverse_cost(n))
