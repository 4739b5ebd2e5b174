// One QR factorization and one SVD, whose LAPACK code calls BLAS from many places.

#include <math.h>
#include <stddef.h>
#include <stdio.h>

void dgeqrf_(const int *m, const int *n, double *a, const int *lda, double *tau, double *work,
             const int *lwork, int *info);
void dgesdd_(const char *job, const int *m, const int *n, double *a, const int *lda, double *s,
             double *u, const int *ldu, double *vt, const int *ldvt, double *work, const int *lwork,
             int *iwork, int *info, size_t job_length);

enum { N = 200, WORK = 8 * N * N };
static double a[N * N], u[N * N], vt[N * N], values[N], work[WORK];
static int integer_work[8 * N];

static void fill(void) {
    for (int i = 0; i < N * N; i++)
        a[i] = sin((double)i * i);
}

int main(void) {
    const int n = N, work_size = WORK;
    int info = 0;
    fill();
    dgeqrf_(&n, &n, a, &n, values, work, &work_size, &info);
    printf("%d %a\n", info, a[N * N - 1]);
    fill();
    dgesdd_("A", &n, &n, a, &n, values, u, &n, vt, &n, work, &work_size, integer_work, &info, 1);
    printf("%d %a %a\n", info, values[0], u[N * N - 1]);
    return info;
}
