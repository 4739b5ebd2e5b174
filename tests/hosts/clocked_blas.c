// A library in front of a real one, with a clock of its own, so that what the cache decides by the
// time is the same in every run. A FLOP takes a nanosecond, and reading the clock a microsecond.
// It is for programs with one thread.

#include <cblas.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *, size_t, size_t);
void dgetrf_(const int *, const int *, double *, const int *, int *, int *);
void dgetrs_(const char *, const int *, const int *, const double *, const int *, const int *,
             double *, const int *, int *, size_t);
void dgesv_(const int *, const int *, double *, const int *, int *, double *, const int *, int *);

enum { SECOND_NS = 1000000000, READING_NS = 1000 };

static int64_t now_ns = SECOND_NS;

// Where the latest product was written.
const double *latest_result;

int clock_gettime(clockid_t clock, struct timespec *time) { // NOLINT(readability-inconsistent-*)
    if (clock != CLOCK_MONOTONIC) {
        return (int)syscall(SYS_clock_gettime, clock, time);
    }
    now_ns += READING_NS;
    *time = (struct timespec){now_ns / SECOND_NS, now_ns % SECOND_NS};
    return 0;
}

// By columns only.
// NOLINTNEXTLINE(readability-inconsistent-*)
void cblas_dgemm(enum CBLAS_ORDER layout, enum CBLAS_TRANSPOSE transa, enum CBLAS_TRANSPOSE transb,
                 int m, int n, int k, double alpha, const double *a, int lda, const double *b,
                 int ldb, double beta, double *c, int ldc) {
    (void)layout;
    dgemm_(transa == CblasTrans ? "T" : "N", transb == CblasTrans ? "T" : "N", &m, &n, &k, &alpha,
           a, &lda, b, &ldb, &beta, c, &ldc, 1, 1);
    now_ns += (int64_t)2 * m * n * k;
    latest_result = c;
}

void dgesv_(const int *n, const int *count, double *a, const int *lda, int *pivots, double *b,
            const int *ldb, int *info) {
    dgetrf_(n, n, a, lda, pivots, info);
    dgetrs_("N", n, count, a, lda, pivots, b, ldb, info, 1);
    now_ns += (int64_t)2 * *n * *n * *n / 3;
}
