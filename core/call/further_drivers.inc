/* Rows of the routine table: more eigenproblems, most of them of two matrices, and gelss. */
DEFINITE_SPECTRUM(SYGV, TWINS(sygv, hegv), SYGVD, SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK))

#define SELECTION_ARGUMENTS                                                                        \
    REAL_IF(range == 'V') REAL_IF(range == 'V')                                                    \
    INTEGER_IF(range == 'I', il) INTEGER_IF(range == 'I', iu) REAL_IF(true)                        \
    ARRAY(count) ARRAY(w) STRIDED(z) SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK) WORK ARRAY(ifail) INFO

/* Bisection works in all of w. At n = 1, libraries differ in what they write. A NaN can leave fewer
 * eigenvalues than were asked for with no error, and a first attempt's numbers beyond them. */
#define SELECTED_OPERANDS                                                                          \
    REQUIRES(z.step > 0 && (range != 'I' || (1 <= il && il <= iu && iu <= n)))                     \
    SPOILS(triangular(a, n, uplo, 'N')) SPOILS_IF(range != 'A', reals(w, n))                       \
    LET(asked, range == 'I' ? iu - il + 1 : n) FOUND(m, count, asked)                              \
    HIDDEN_INPUT_IF(n == 1 || (range != 'V' && m < asked)) LET(vectors, jobz == 'V' ? m : 0)       \
    WRITES_IF(m > 0, reals(w, m)) WRITES_IF(vectors > 0, matrix(z, n, m))                          \
    WRITES_IF(vectors > 0, integers(ifail, m))

ROUTINE(SYGVX, TWINS(sygvx, hegvx), LAPACK ITERATES(SYMMETRIC, SYGVX),
        INTEGER_IF(true, itype) FLAG(jobz, "NV") FLAG(range, "AVI") UPLO SIZE(n) STRIDED(a)
        STRIDED(b) SELECTION_ARGUMENTS,
        REQUIRES(1 <= itype && itype <= 3)
        READS(triangle(a, n, uplo, FILL_HERMITIAN)) READS(triangle(b, n, uplo, FILL_HERMITIAN))
        WRITES(integers(count, 1)) WRITES(triangular(b, n, uplo, 'N')) SELECTED_OPERANDS,
        (n, n, n), definite_eigen_cost(n, vectors))

/* b is a Cholesky factor, whose diagonal the triangular solves read as complex. */
ROUTINE(SYGST, TWINS(sygst, hegst), LAPACK,
        INTEGER_IF(true, itype) UPLO SIZE(n) STRIDED(a) STRIDED(b) INFO,
        REQUIRES(1 <= itype && itype <= 3)
        READS(triangle(a, n, uplo, FILL_HERMITIAN)) READS(triangular(b, n, uplo, 'N'))
        WRITES(triangular(a, n, uplo, 'N')),
        (n, n, n), standard_form_cost(n))

ROUTINE(SYEVX, TWINS(syevx, heevx), LAPACK ITERATES(SYMMETRIC, SYEVX),
        FLAG(jobz, "NV") FLAG(range, "AVI") UPLO SIZE(n) STRIDED(a) SELECTION_ARGUMENTS,
        READS(triangle(a, n, uplo, FILL_HERMITIAN)) NO_RHS WRITES(integers(count, 1))
        SELECTED_OPERANDS,
        (n, n, 0), symmetric_eigen_cost(n, vectors))

ROUTINE(GGEV, SDCZ(ggev), LAPACK ITERATES(GENERAL, GGEV),
        FLAG(jobvl, "NV") FLAG(jobvr, "NV") SIZE(n) STRIDED(a) STRIDED(b) ARRAY(alpha)
        REAL_ONLY_ARRAY(alphai) ARRAY(beta) STRIDED(vl) STRIDED(vr) SIZED_WORK(ELEMENTS)
        COMPLEX_ONLY(WORK) INFO,
        REQUIRES(vl.step > 0 && vr.step > 0)
        READS(matrix(a, n, n)) READS(matrix(b, n, n)) WRITES(vector(alpha, n))
        WRITES_IF(alphai.data, vector(alphai, n)) WRITES(vector(beta, n))
        WRITES_IF(jobvl == 'V', matrix(vl, n, n)) WRITES_IF(jobvr == 'V', matrix(vr, n, n))
        SPOILS(matrix(a, n, n)) SPOILS(matrix(b, n, n)),
        (n, n, n), qz_cost(n, jobvl == 'V', jobvr == 'V'))

/* Unlike gelsd, it leaves the right singular vectors in a. */
ROUTINE(GELSS, SDCZ(gelss), LAPACK DRIVER(LEAST_SQUARES) ITERATES(SINGULAR, GELSD),
        SIZE(m) SIZE(n) SIZE(nrhs) STRIDED(a) STRIDED(b) ARRAY(s) REAL_IF(true) ARRAY(rank)
        SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK) INFO,
        READS(matrix(a, m, n)) READS(matrix(b, m, nrhs)) WRITES(matrix(b, most(m, n), nrhs))
        WRITES(reals(s, least(m, n))) WRITES(integers(rank, 1)) WRITES(matrix(a, least(m, n), n))
        SPOILS(matrix(a, m, n)) FACTORS(SVD, svd_cost(m, n, 'N', 'N')),
        (m, n, nrhs), svd_solve_cost(m, n, nrhs))
