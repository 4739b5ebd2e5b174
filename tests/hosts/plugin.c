// A plugin, built once for each BLAS. It declares BLAS itself to choose the integer width.

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef BLAS_INTEGER
#define BLAS_INTEGER int32_t
#endif
typedef BLAS_INTEGER integer;

void cblas_sgemv(int layout, int transpose, integer m, integer n, float alpha, const float *a,
                 integer lda, const float *x, integer incx, float beta, float *y, integer incy);
void sgemm_(const char *, const char *, const integer *, const integer *, const integer *,
            const float *, const float *, const integer *, const float *, const integer *,
            const float *, float *, const integer *, size_t, size_t);

uint32_t plugin_digest(void);
void plugin_digest_on_thread(void);

enum { N = 24, COLUMN_MAJOR = 102, NO_TRANSPOSE = 111 };

// One sgemm and one sgemv. Libraries round differently, so the digest tells which one ran.
uint32_t plugin_digest(void) {
    float a[N * N], c[N * N], y[N] = {0};
    for (int i = 0; i < N * N; i++)
        a[i] = 1.0F / (float)(i % 97 + 3);
    const integer n = N;
    const float alpha = 0.3F, beta = 0;
    sgemm_("N", "N", &n, &n, &n, &alpha, a, &n, a, &n, &beta, c, &n, 1, 1);
    cblas_sgemv(COLUMN_MAJOR, NO_TRANSPOSE, n, n, alpha, c, n, a, -1, beta, y, -1);

    uint32_t digest = 0, bits = 0;
    for (int i = 0; i < N; i++) {
        memcpy(&bits, &y[i], sizeof bits);
        digest = digest * 31 + bits;
    }
    return digest;
}

static void *native_worker(void *unused) {
    plugin_digest();
    return unused;
}

void plugin_digest_on_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, native_worker, NULL);
    pthread_join(thread, NULL);
}
