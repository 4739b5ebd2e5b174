// Does the linear algebra that its arguments name, on one matrix:
//   solve, factor_once, factor_each  20 right-hand sides by dposv, or by dpotrf and dpotrs
//   svd                              dgesdd, whose code calls much of LAPACK and BLAS
//   unlisted                         dgelqf, a routine that opscope does not know
//   product, by_handle               dgemm as linked, or as dlsym finds it in the library

#include <dlfcn.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

typedef const int *size;
typedef void Solve(const char *, size, size, double *, size, double *, size, int *, size_t);
typedef void Gemm(const char *, const char *, size, size, size, const double *, const double *,
                  size, const double *, size, const double *, double *, size, size_t, size_t);

Solve dposv_, dpotrs_;
Gemm dgemm_;
void dpotrf_(const char *, size, double *, size, int *, size_t);
void dgelqf_(size, size, double *, size, double *, double *, size, int *);
void dgesdd_(const char *, size, size, double *, size, double *, double *, size, double *, size,
             double *, size, int *, int *, size_t);

enum { N = 200, WORK = 8 * N * N, STEPS = 20 };
static const int n = N, one = 1, work_size = WORK;
static double a[N * N], u[N * N], vt[N * N], b[N], work[WORK];
static int integer_work[8 * N], info;

static void fill(void) {
    for (int i = 0; i < N * N; i++)
        a[i] = sin((double)i * i) + (i % (N + 1) == 0 ? N : 0);
}

static void solve(const char *how) {
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < N; i++)
            b[i] = cos((double)(i + 1) * (step + 1));
        if (strcmp(how, "solve") == 0) {
            fill();
            dposv_("L", &n, &one, a, &n, b, &n, &info, 1);
            continue;
        }
        if (step == 0 || strcmp(how, "factor_each") == 0) {
            fill();
            dpotrf_("L", &n, a, &n, &info, 1);
        }
        dpotrs_("L", &n, &one, a, &n, b, &n, &info, 1);
    }
}

int main(int argc, char **argv) {
    const double alpha = 1, beta = 0;
    for (int i = 1; i < argc && info == 0; i++) {
        const char *step = argv[i];
        fill();
        if (strcmp(step, "svd") == 0) {
            dgesdd_("A", &n, &n, a, &n, b, u, &n, vt, &n, work, &work_size, integer_work, &info, 1);
        } else if (strcmp(step, "unlisted") == 0) {
            dgelqf_(&n, &n, a, &n, b, work, &work_size, &info);
        } else if (strcmp(step, "product") == 0) {
            dgemm_("N", "N", &n, &one, &n, &alpha, a, &n, a, &n, &beta, b, &n, 1, 1);
        } else if (strcmp(step, "by_handle") == 0) {
            Gemm *gemm = (Gemm *)dlsym(dlopen("libblas.so.3", RTLD_LAZY), "dgemm_");
            gemm("N", "N", &n, &one, &n, &alpha, a, &n, a, &n, &beta, b, &n, 1, 1);
        } else {
            solve(step);
        }
        printf("%d %a\n", info, b[N - 1]);
    }
    return info;
}
