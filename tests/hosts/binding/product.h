// What the binding cases share: the product 2 * 3, to which a mock BLAS gives its own answer.
#ifndef OPSCOPE_TESTS_PRODUCT_H
#define OPSCOPE_TESTS_PRODUCT_H

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define GEMM_PARAMETERS                                                                            \
    int layout, int transa, int transb, int m, int n, int k, double alpha, const double *a,        \
        int lda, const double *b, int ldb, double beta, double *c, int ldc
#define GEMM_ARGUMENTS layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc

typedef void Gemm(GEMM_PARAMETERS);
typedef double Answer(void);

enum { COLUMN_MAJOR = 102, NO_TRANSPOSE = 111, UPPER = 121 };

Gemm cblas_dgemm;
void cblas_dsyrk(int layout, int uplo, int trans, int n, int k, double alpha, const double *a,
                 int lda, double beta, double *c, int ldc);

static inline double answer_of(Gemm *gemm) {
    double a = 2, b = 3, c = 0;
    gemm(COLUMN_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, 1, 1, 1, 1, &a, 1, &b, 1, 0, &c, 1);
    return c;
}

static inline void *must(void *found) {
    if (!found) {
        printf("failed: %s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return found;
}

static inline double ask(void *library, const char *function) {
    return ((Answer *)must(dlsym(library, function)))();
}

#endif
