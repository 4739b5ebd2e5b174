// Another tool that stands in for BLAS. It adds 100 to the next library's answer.

#include "product.h"

void cblas_dgemm(GEMM_PARAMETERS) {
    ((Gemm *)must(dlsym(RTLD_NEXT, "cblas_dgemm")))(GEMM_ARGUMENTS);
    *c += 100;
}
