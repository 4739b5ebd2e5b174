/* Rows of the routine table: eigenvalues and singular values. */
#define WHOLE_SPECTRUM(family, names, fastest, work)                                               \
    ROUTINE(family, names, LAPACK ITERATES(SYMMETRIC, fastest),                                    \
            FLAG(jobz, "NV") UPLO SIZE(n) STRIDED(a) ARRAY(w) work INFO,                           \
            READS(triangle(a, n, uplo, FILL_HERMITIAN)) NO_RHS WRITES(reals(w, n))                 \
            WRITES_IF(jobz == 'V', matrix(a, n, n)) SPOILS(triangular(a, n, uplo, 'N')),           \
            (n, n, 0), symmetric_eigen_cost(n, jobz == 'V' ? n : 0))
#define THREE_WORKS SIZED_WORK(ELEMENTS) COMPLEX_ONLY(SIZED_WORK(REALS)) SIZED_WORK(INTEGERS)
WHOLE_SPECTRUM(SYEV, TWINS(syev, heev), SYEVD, SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK))
WHOLE_SPECTRUM(SYEVD, TWINS(syevd, heevd), SYEVD, THREE_WORKS)

/* Bisection works in all of w. At n = 1, libraries differ in what they write beyond the count. */
ROUTINE(SYEVR, TWINS(syevr, heevr), LAPACK ITERATES(SYMMETRIC, SYEVR),
        FLAG(jobz, "NV") FLAG(range, "AVI") UPLO SIZE(n) STRIDED(a)
        REAL_IF(range == 'V') REAL_IF(range == 'V')
        INTEGER_IF(range == 'I', il) INTEGER_IF(range == 'I', iu) REAL_IF(true)
        ARRAY(count) ARRAY(w) STRIDED(z) ARRAY(isuppz) THREE_WORKS INFO,
        REQUIRES(range != 'I' || (1 <= il && il <= iu && iu <= n))
        READS(triangle(a, n, uplo, FILL_HERMITIAN)) NO_RHS WRITES(integers(count, 1))
        SPOILS(triangular(a, n, uplo, 'N')) SPOILS_IF(range != 'A', reals(w, n))
        HIDDEN_INPUT_IF(n == 1 && range == 'V')
        FOUND(m, count, range == 'I' ? iu - il + 1 : n) LET(vectors, jobz == 'V' ? m : 0)
        WRITES_IF(m > 0, reals(w, m)) WRITES_IF(vectors > 0, matrix(z, n, m))
        WRITES_IF(vectors == n && range != 'V', integers(isuppz, 2 * m)),
        (n, n, 0), symmetric_eigen_cost(n, vectors))

#define DEFINITE_SPECTRUM(family, names, fastest, work)                                            \
    ROUTINE(family, names, LAPACK ITERATES(SYMMETRIC, fastest),                                    \
            INTEGER_IF(true, itype) FLAG(jobz, "NV") UPLO SIZE(n) STRIDED(a) STRIDED(b) ARRAY(w)   \
            work INFO,                                                                             \
            REQUIRES(1 <= itype && itype <= 3)                                                     \
            READS(triangle(a, n, uplo, FILL_HERMITIAN)) READS(triangle(b, n, uplo, FILL_HERMITIAN))\
            WRITES(reals(w, n)) WRITES(triangular(b, n, uplo, 'N'))                                \
            WRITES_IF(jobz == 'V', matrix(a, n, n)) SPOILS(triangular(a, n, uplo, 'N')),           \
            (n, n, n), definite_eigen_cost(n, jobz == 'V' ? n : 0))
DEFINITE_SPECTRUM(SYGVD, TWINS(sygvd, hegvd), SYGVD, THREE_WORKS)

ROUTINE(GEEV, SDCZ(geev), LAPACK ITERATES(GENERAL, GEEV),
        FLAG(jobvl, "NV") FLAG(jobvr, "NV") SIZE(n) STRIDED(a) ARRAY(w) REAL_ONLY_ARRAY(wi)
        STRIDED(vl) STRIDED(vr) SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK) INFO,
        READS(matrix(a, n, n)) NO_RHS WRITES(vector(w, n)) WRITES_IF(wi.data, vector(wi, n))
        WRITES_IF(jobvl == 'V', matrix(vl, n, n)) WRITES_IF(jobvr == 'V', matrix(vr, n, n))
        SPOILS(matrix(a, n, n)),
        (n, n, 0), general_eigen_cost(n, jobvl == 'V' || jobvr == 'V'))

/* Sorting asks a function of the caller's. */
ROUTINE(GEES, SDCZ(gees), LAPACK ITERATES(GENERAL, GEES),
        FLAG(jobvs, "NV") FLAG(sort, "NS") ARRAY(select) SIZE(n) STRIDED(a) ARRAY(sdim) ARRAY(w)
        REAL_ONLY_ARRAY(wi) STRIDED(vs) SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK) WORK INFO,
        READS(matrix(a, n, n)) NO_RHS WRITES(matrix(a, n, n)) WRITES(integers(sdim, 1))
        WRITES(vector(w, n)) WRITES_IF(wi.data, vector(wi, n))
        WRITES_IF(jobvs == 'V', matrix(vs, n, n)) HIDDEN_INPUT_IF(sort == 'S'),
        (n, n, 0), general_eigen_cost(n, jobvs == 'V'))

/* The job A is for all vectors, S for the first min(m, n), and O for those in place of A. */
#define SINGULAR_OPERANDS                                                                          \
    READS(matrix(a, m, n)) NO_RHS WRITES(reals(s, least(m, n)))                                    \
    WRITES_IF(jobu == 'A' || jobu == 'S', matrix(u, m, jobu == 'A' ? m : least(m, n)))             \
    WRITES_IF(jobvt == 'A' || jobvt == 'S', matrix(vt, jobvt == 'A' ? n : least(m, n), n))         \
    WRITES_IF(jobu == 'O', matrix(a, m, least(m, n)))                                              \
    WRITES_IF(jobvt == 'O', matrix(a, least(m, n), n)) SPOILS(matrix(a, m, n))

ROUTINE(GESVD, SDCZ(gesvd), LAPACK ITERATES(SINGULAR, GESDD),
        FLAG(jobu, "ASON") FLAG(jobvt, "ASON") SIZE(m) SIZE(n) STRIDED(a) ARRAY(s) STRIDED(u)
        STRIDED(vt) SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK) HIGH_LEVEL_ARRAY INFO,
        REQUIRES(jobu != 'O' || jobvt != 'O') SINGULAR_OPERANDS,
        (m, n, 0), svd_cost(m, n, jobu, jobvt))

ROUTINE(GESDD, SDCZ(gesdd), LAPACK ITERATES(SINGULAR, GESDD),
        FLAG(jobz, "ASON") SIZE(m) SIZE(n) STRIDED(a) ARRAY(s) STRIDED(u) STRIDED(vt)
        SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK) WORK INFO,
        LET(jobu, jobz == 'O' && m < n ? 'S' : jobz) LET(jobvt, jobz == 'O' && m >= n ? 'S' : jobz)
        SINGULAR_OPERANDS,
        (m, n, 0), svd_cost(m, n, jobu, jobvt))
