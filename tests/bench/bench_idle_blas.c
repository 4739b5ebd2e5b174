/* A BLAS that takes no time, and claims as many threads as OPENBLAS_NUM_THREADS asks for. */
#include <stdlib.h>

int openblas_get_num_threads(void);
void cblas_sgemm(void);

int openblas_get_num_threads(void) {
    static int threads;
    if (threads == 0) {
        const char *setting = getenv("OPENBLAS_NUM_THREADS");
        threads = setting ? (int)strtol(setting, NULL, 10) : 1;
    }
    return threads;
}

void cblas_sgemm(void) {}
