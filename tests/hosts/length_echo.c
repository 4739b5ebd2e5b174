// A dtrsm_ that prints Fortran's hidden string lengths, which real libraries rarely look at.

#include <stddef.h>
#include <stdio.h>

typedef const char *flag;
typedef const int *integer;

void dtrsm_(flag, flag, flag, flag, integer, integer, const double *, const double *, integer,
            double *, integer, size_t, size_t, size_t, size_t);

void dtrsm_(flag side, flag uplo, flag trans, flag diag, integer m, integer n, const double *alpha,
            const double *a, integer lda, double *b, integer ldb, size_t side_length,
            size_t uplo_length, size_t trans_length, size_t diag_length) {
    printf("%.*s %.*s %.*s %.*s", (int)side_length, side, (int)uplo_length, uplo, (int)trans_length,
           trans, (int)diag_length, diag);
    printf(" %d %d %g %g %d %g %d\n", *m, *n, *alpha, *a, *lda, *b, *ldb);
}
