// GSL's wrappers, on GSL's own CBLAS.

#include <gsl/gsl_blas.h>
#include <stdio.h>

int main(void) {
    gsl_matrix *a = gsl_matrix_alloc(6, 6), *b = gsl_matrix_alloc(6, 4);
    gsl_matrix *c = gsl_matrix_alloc(6, 4);
    gsl_matrix_set_all(a, 1.0 / 3);
    gsl_matrix_set_all(b, 1.0 / 7);
    for (int i = 0; i < 5; i++)
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, a, b, 0, c);
    gsl_blas_dtrsm(CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, 1, a, c);
    printf("%a\n", gsl_matrix_get(c, 5, 3));
    gsl_matrix_free(a);
    gsl_matrix_free(b);
    gsl_matrix_free(c);
    return 0;
}
