// A BLAS whose products all come to ANSWER, so that the output tells which library ran.

#include "product.h"

#ifndef ANSWER
#define ANSWER 1
#endif

static void gemm(GEMM_PARAMETERS) {
    int sizes = layout + transa + transb + m * n * k * lda * ldb * ldc;
    int is_intact = sizes == COLUMN_MAJOR + 2 * NO_TRANSPOSE + 1 && alpha * *a * *b + beta == 6;
    *c = is_intact ? ANSWER : -1;
}

#if defined(INDIRECT)
static Gemm *choose(void) {
    return gemm;
}
Gemm cblas_dgemm __attribute__((ifunc("choose")));
#elif defined(VERSIONED)
Gemm old_gemm, new_gemm;
__asm__(".symver old_gemm, cblas_dgemm@OLD; .symver new_gemm, cblas_dgemm@@NEW");

void old_gemm(GEMM_PARAMETERS) {
    gemm(GEMM_ARGUMENTS);
    *c += 10;
}

void new_gemm(GEMM_PARAMETERS) {
    gemm(GEMM_ARGUMENTS);
}
#else
void cblas_dgemm(GEMM_PARAMETERS) {
    gemm(GEMM_ARGUMENTS);
}
#endif

void cblas_dsyrk(int layout, int uplo, int trans, int n, int k, double alpha, const double *a,
                 int lda, double beta, double *c, int ldc) {
    *c = layout + uplo + trans + n + k + lda + ldc + alpha * *a + beta;
}

// Neither is BLAS, for all their names.
double DGEMM(void), dgemm(void);
int sgemm_ = 7;
void dgemm_(void);

void dgemm_(void) {}

double dgemm(void) {
    return 20;
}

double DGEMM(void) {
    return 30;
}

// A caller inside the library, as LAPACK is.
Answer inner_call;

double inner_call(void) {
    return answer_of(cblas_dgemm);
}
