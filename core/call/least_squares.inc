/* Rows of the routine table: QR and least squares. Their transpositions are plain flags, since
 * LAPACK takes T for real numbers here and refuses C. */
ROUTINE(GEQRF, SDCZ(geqrf), LAPACK FACTORER(LEAST_SQUARES),
        SIZE(m) SIZE(n) STRIDED(a) ARRAY(tau) SIZED_WORK(ELEMENTS) INFO,
        READS(matrix(a, m, n)) NO_RHS WRITES(matrix(a, m, n)) WRITES(vector(tau, least(m, n)))
        FACTORS(QR, qr_cost(m, n)),
        (m, n, 0), qr_cost(m, n))

ROUTINE(GEQP3, SDCZ(geqp3), LAPACK FACTORER(LEAST_SQUARES),
        SIZE(m) SIZE(n) STRIDED(a) ARRAY(jpvt) ARRAY(tau) SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK)
        INFO,
        READS(matrix(a, m, n)) NO_RHS WRITES(matrix(a, m, n)) WRITES(vector(tau, least(m, n)))
        READS(integers(jpvt, n)) WRITES(integers(jpvt, n))
        FACTORS(PIVOTED_QR, qr_cost(m, n)),
        (m, n, 0), qr_cost(m, n))

ROUTINE(ORGQR, TWINS(orgqr, ungqr), LAPACK,
        SIZE(m) SIZE(n) SIZE(k) STRIDED(a) ARRAY(tau) SIZED_WORK(ELEMENTS) INFO,
        REQUIRES(k <= n && n <= m)
        READS(reflectors(a, m, k)) NO_RHS WRITES(matrix(a, m, n)) READS(vector(tau, k)),
        (m, k, n), form_q_cost(m, n, k))

ROUTINE(ORMQR, TWINS(ormqr, unmqr), LAPACK,
        SIDE FLAG(trans, "NTC") SIZE(m) SIZE(n) SIZE(k) STRIDED(a) ARRAY(tau) STRIDED(c)
        SIZED_WORK(ELEMENTS) INFO,
        LET(order, side == 'L' ? m : n) REQUIRES(k <= order)
        READS(reflectors(a, order, k)) READS(matrix(c, m, n)) WRITES(matrix(c, m, n))
        READS(vector(tau, k)),
        (order, k, side == 'L' ? n : m), apply_q_cost(side, m, n, k))

/* A wide matrix gets an LQ factorization, which is the QR of its transpose. */
ROUTINE(GELS, SDCZ(gels), LAPACK DRIVER(LEAST_SQUARES),
        FLAG(trans, "NTC") SIZE(m) SIZE(n) SIZE(nrhs) STRIDED(a) STRIDED(b)
        SIZED_WORK(ELEMENTS) INFO,
        READS(matrix(a, m, n)) READS(matrix(b, trans == 'N' ? m : n, nrhs))
        WRITES(matrix(b, most(m, n), nrhs)) WRITES(matrix(a, m, n))
        FACTORS(QR, qr_cost(most(m, n), least(m, n))),
        (m, n, nrhs), both(qr_cost(most(m, n), least(m, n)), qr_solve_cost(m, n, nrhs)))

ROUTINE(GELSD, SDCZ(gelsd), LAPACK DRIVER(LEAST_SQUARES) ITERATES(SINGULAR, GELSD),
        SIZE(m) SIZE(n) SIZE(nrhs) STRIDED(a) STRIDED(b) ARRAY(s) REAL_IF(true) ARRAY(rank)
        SIZED_WORK(ELEMENTS) COMPLEX_ONLY(REPORTING_WORK(REALS)) REPORTING_WORK(INTEGERS) INFO,
        READS(matrix(a, m, n)) READS(matrix(b, m, nrhs)) WRITES(matrix(b, most(m, n), nrhs))
        WRITES(reals(s, least(m, n))) WRITES(integers(rank, 1)) SPOILS(matrix(a, m, n))
        FACTORS(SVD, svd_cost(m, n, 'N', 'N')),
        (m, n, nrhs), svd_solve_cost(m, n, nrhs))

ROUTINE(GELSY, SDCZ(gelsy), LAPACK DRIVER(LEAST_SQUARES),
        SIZE(m) SIZE(n) SIZE(nrhs) STRIDED(a) STRIDED(b) ARRAY(jpvt) REAL_IF(true) ARRAY(rank)
        SIZED_WORK(ELEMENTS) COMPLEX_ONLY(WORK) INFO,
        READS(matrix(a, m, n)) READS(matrix(b, m, nrhs)) WRITES(matrix(b, most(m, n), nrhs))
        WRITES(matrix(a, m, n)) READS(integers(jpvt, n)) WRITES(integers(jpvt, n))
        WRITES(integers(rank, 1)) FACTORS(PIVOTED_QR, qr_cost(m, n)),
        (m, n, nrhs), both(qr_cost(m, n), qr_solve_cost(m, n, nrhs)))

ROUTINE(QRDC2, D(qrdc2), R_LINPACK FACTORER(LEAST_SQUARES),
        STRIDED(x) SIZE(n) SIZE(p) REAL_IF(true) ARRAY(rank) ARRAY(qraux) ARRAY(jpvt) WORK,
        READS(matrix(x, n, p)) NO_RHS WRITES(matrix(x, n, p)) WRITES(vector(qraux, p))
        READS(integers(jpvt, p)) WRITES(integers(jpvt, p)) WRITES(integers(rank, 1))
        FACTORS(LINPACK_QR, qr_cost(n, p)),
        (n, p, 0), qr_cost(n, p))

/* LINPACK itself has a dqrls of other arguments than R's. */
ROUTINE(QRLS, D(qrls), R_LINPACK DRIVER(LEAST_SQUARES) BESIDE("dqrdc2_"),
        ARRAY(x) SIZE(n) SIZE(p) ARRAY(y) SIZE(ny) REAL_IF(true) ARRAY(b) ARRAY(rsd) ARRAY(qty)
        ARRAY(rank) ARRAY(jpvt) ARRAY(qraux) WORK,
        READS(packed(x, n, p)) READS(packed(y, n, ny)) WRITES(packed(b, p, ny))
        WRITES(packed(rsd, n, ny)) WRITES(packed(x, n, p)) WRITES(vector(qraux, p))
        READS(integers(jpvt, p)) WRITES(integers(jpvt, p)) WRITES(integers(rank, 1))
        FOUND(columns, rank, p) WRITES_IF(columns > 0, packed(qty, n, ny))
        FACTORS(LINPACK_QR, qr_cost(n, p)),
        (n, p, ny), both(qr_cost(n, p), qr_solve_cost(n, p, ny)))
