// Linked to GSL and to OpenBLAS, which both have a CBLAS. They round differently, so the answer
// tells which one ran.

#include <gsl/gsl_blas.h>

double plain_call(void);

double plain_call(void) {
    enum { N = 67 };
    static double a[N * N], c[N * N];
    for (int i = 0; i < N * N; i++)
        a[i] = 1.0 / (i % 89 + 3);
    gsl_matrix_view in = gsl_matrix_view_array(a, N, N), out = gsl_matrix_view_array(c, N, N);
    gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1.1, &in.matrix, &in.matrix, 0, &out.matrix);
    unsigned digest = 0;
    for (size_t i = 0; i < sizeof c; i++)
        digest = digest * 31 + ((unsigned char *)c)[i];
    return digest % 1000000;
}
