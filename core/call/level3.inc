/* Rows of the routine table: level 3 of BLAS, and gemv. */
ROUTINE(GEMM, SDCZ(gemm), BLAS(3, GENERAL),
        TRANS(transa, "NTCR") TRANS(transb, "NTCR") SIZE(m) SIZE(n) SIZE(k)
        ALPHA STRIDED(a) STRIDED(b) BETA STRIDED(c),
        READS(op(transa, matrix(a, m, k))) READS(op(transb, matrix(b, k, n)))
        ADDS_TO(matrix(c, m, n)),
        (m, k, n), product_cost(m, k, n))

ROUTINE(GEMV, SDCZ(gemv), BLAS(2, GENERAL),
        TRANS(trans, "NTCR") SIZE(m) SIZE(n) ALPHA STRIDED(a) STRIDED(x) BETA STRIDED(y),
        LET(rows, transposes(trans) ? n : m) LET(columns, transposes(trans) ? m : n)
        READS(op(trans, matrix(a, rows, columns))) READS(vector(x, columns))
        ADDS_TO(vector(y, rows)),
        (rows, columns, 1), product_cost(m, n, 1))

#define MIRRORED_PRODUCT(family, names, fill)                                                      \
    ROUTINE(family, names, BLAS(3, TRIANGLE),                                                      \
            SIDE UPLO SIZE(m) SIZE(n) ALPHA STRIDED(a) STRIDED(b) BETA STRIDED(c),                 \
            LET(k, side == 'L' ? m : n)                                                            \
            READS_ON(side, triangle(a, k, uplo, fill), matrix(b, m, n)) ADDS_TO(matrix(c, m, n)),  \
            (m, k, n), product_cost(m, k, n))
MIRRORED_PRODUCT(SYMM, SDCZ(symm), FILL_SYMMETRIC)
MIRRORED_PRODUCT(HEMM, CZ(hemm), FILL_HERMITIAN)

#define RANK_K_UPDATE(family, names, fill, letters, alpha, beta)                                   \
    ROUTINE(family, names, BLAS(3, RANK_K),                                                        \
            UPLO TRANS(trans, letters) SIZE(n) SIZE(k) alpha STRIDED(a) beta STRIDED(c),           \
            READS(op(trans, matrix(a, n, k))) READS(transposed(op(trans, matrix(a, n, k))))        \
            ADDS_TO(triangle(c, n, uplo, fill)),                                                   \
            (n, k, n), rank_k_cost(n, k))
RANK_K_UPDATE(SYRK, SDCZ(syrk), FILL_SYMMETRIC, "NT", ALPHA, BETA)
RANK_K_UPDATE(HERK, CZ(herk), FILL_HERMITIAN, "NC", REAL_ALPHA, REAL_BETA)

#define RANK_2K_UPDATE(family, names, fill, letters, beta)                                         \
    ROUTINE(family, names, BLAS(3, RANK_2K),                                                       \
            UPLO TRANS(trans, letters) SIZE(n) SIZE(k)                                             \
            ALPHA STRIDED(a) STRIDED(b) beta STRIDED(c),                                           \
            READS(op(trans, matrix(a, n, k))) READS(transposed(op(trans, matrix(b, n, k))))        \
            ADDS_TO(triangle(c, n, uplo, fill)),                                                   \
            (n, k, n), rank_2k_cost(n, k))
RANK_2K_UPDATE(SYR2K, SDCZ(syr2k), FILL_SYMMETRIC, "NT", BETA)
RANK_2K_UPDATE(HER2K, CZ(her2k), FILL_HERMITIAN, "NC", REAL_BETA)

#define TRIANGULAR_PRODUCT(family, names)                                                          \
    ROUTINE(family, names, BLAS(3, TRIANGLE),                                                      \
            SIDE UPLO TRANS(trans, "NTCR") DIAG SIZE(m) SIZE(n) ALPHA STRIDED(a) STRIDED(b),       \
            LET(k, side == 'L' ? m : n)                                                            \
            READS_ON(side, op(trans, triangular(a, k, uplo, diag)), matrix(b, m, n))               \
            WRITES(matrix(b, m, n)),                                                               \
            (m, k, n), triangular_cost(k, side == 'L' ? n : m))
TRIANGULAR_PRODUCT(TRMM, SDCZ(trmm))
TRIANGULAR_PRODUCT(TRSM, SDCZ(trsm))
