// Reaches whichever BLAS it is linked to in several ways.

#include "product.h"

Answer plain_call, early_call;
Gemm tail_call;

double plain_call(void) {
    return answer_of(cblas_dgemm);
}

void tail_call(GEMM_PARAMETERS) {
    cblas_dgemm(GEMM_ARGUMENTS);
}

#ifdef CALLS_EARLY
// Copies the pointer out of constant data, as scipy's cython_blas does.
static Gemm *const volatile table[] = {cblas_dgemm};
static Gemm *copied;
static double first;

__attribute__((constructor)) static void start(void) {
    copied = table[0];
    first = answer_of(copied);
}

double early_call(void) {
    return first + answer_of(copied);
}
#endif
