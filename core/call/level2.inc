/* Rows of the routine table: level 2 of BLAS, beside gemv. */
#define MIRRORED_VECTOR_PRODUCT(family, names, fill)                                               \
    ROUTINE(family, names, BLAS(2, TRIANGLE),                                                      \
            UPLO SIZE(n) ALPHA STRIDED(a) STRIDED(x) BETA STRIDED(y),                              \
            READS(triangle(a, n, uplo, fill)) READS(vector(x, n)) ADDS_TO(vector(y, n)),           \
            (n, n, 1), product_cost(n, n, 1))
MIRRORED_VECTOR_PRODUCT(SYMV, SDCZ(symv), FILL_SYMMETRIC)
MIRRORED_VECTOR_PRODUCT(HEMV, CZ(hemv), FILL_HERMITIAN)

#define TRIANGULAR_VECTOR_PRODUCT(family, names)                                                   \
    ROUTINE(family, names, BLAS(2, TRIANGLE),                                                      \
            UPLO TRANS(trans, "NTCR") DIAG SIZE(n) STRIDED(a) STRIDED(x),                          \
            READS(op(trans, triangular(a, n, uplo, diag))) READS(vector(x, n))                     \
            WRITES(vector(x, n)),                                                                  \
            (n, n, 1), triangular_cost(n, 1))
TRIANGULAR_VECTOR_PRODUCT(TRMV, SDCZ(trmv))
TRIANGULAR_VECTOR_PRODUCT(TRSV, SDCZ(trsv))

/* A is an input: adding a kept product to it would cost as much as the call. */
#define RANK_1_UPDATE(family, names)                                                               \
    ROUTINE(family, names, BLAS(2, RANK_1),                                                        \
            SIZE(m) SIZE(n) ALPHA STRIDED(x) STRIDED(y) STRIDED(a),                                \
            READS(vector(x, m)) READS(transposed(vector(y, n))) WRITES(matrix(a, m, n))            \
            READS(matrix(a, m, n)),                                                                \
            (m, 1, n), product_cost(m, 1, n))
RANK_1_UPDATE(GER, TWINS(ger, geru))
RANK_1_UPDATE(GERC, CZ(gerc))
