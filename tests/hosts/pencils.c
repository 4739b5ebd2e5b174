// Calls the routines that its arguments name, all on one pair of matrices. In netlib's LAPACK,
// dsygvd, dsygv_2stage and dsytrf_aa_2stage call dsygst, and dsygvx calls dsyevx too.

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

typedef const int *size;
typedef const double *real;
typedef const char *flag;
typedef void Definite(size, flag, flag, size, double *, size, double *, size, double *, double *,
                      size, int *, size_t, size_t);
typedef void General(flag, flag, size, double *, size, double *, size, double *, double *, double *,
                     double *, size, double *, size, double *, size, int *, size_t, size_t);

Definite dsygv_, dsygv_2stage_;
General dggev_, dggev3_;
void dsygvd_(size, flag, flag, size, double *, size, double *, size, double *, double *, size,
             int *, size, int *, size_t, size_t);
void dsygvx_(size, flag, flag, flag, size, double *, size, double *, size, real, real, size, size,
             real, int *, double *, double *, size, double *, size, int *, int *, int *, size_t,
             size_t, size_t);
void dsyevx_(flag, flag, flag, size, double *, size, real, real, size, size, real, int *, double *,
             double *, size, double *, size, int *, int *, int *, size_t, size_t, size_t);
void dsygst_(size, flag, size, double *, size, double *, size, int *, size_t);
void dgelss_(size, size, size, double *, size, double *, size, double *, real, int *, double *,
             size, int *);
void dsytrf_aa_2stage_(flag, size, double *, size, double *, size, int *, int *, double *, size,
                       int *, size_t);

enum { N = 100, WORK = 16 * N * N };
static const int n = N, one = 1, some = 10, work_size = WORK;
static const double zero = 0;
static double a[N * N], b[N * N], z[N * N], w[3][N], band[WORK], work[WORK];
static int integer_work[8 * N], integers[N], found, info;

static void fill(void) {
    for (int i = 0; i < N * N; i++) {
        a[i] = sin((double)i * i);
        b[i] = cos((double)i * i) + (i % (N + 1) == 0 ? N : 0);
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc && info == 0; i++) {
        const char *step = argv[i];
        fill();
        if (strcmp(step, "sygv") == 0) {
            dsygv_(&one, "V", "L", &n, a, &n, b, &n, w[0], work, &work_size, &info, 1, 1);
        } else if (strcmp(step, "sygv_2stage") == 0) {
            dsygv_2stage_(&one, "N", "L", &n, a, &n, b, &n, w[0], work, &work_size, &info, 1, 1);
        } else if (strcmp(step, "sygvd") == 0) {
            dsygvd_(&one, "V", "L", &n, a, &n, b, &n, w[0], work, &work_size, integer_work,
                    &(int){8 * N}, &info, 1, 1);
        } else if (strcmp(step, "sygvx") == 0) {
            dsygvx_(&one, "V", "I", "L", &n, a, &n, b, &n, &zero, &zero, &one, &some, &zero, &found,
                    w[0], z, &n, work, &work_size, integer_work, integers, &info, 1, 1, 1);
        } else if (strcmp(step, "syevx") == 0) {
            dsyevx_("V", "I", "L", &n, a, &n, &zero, &zero, &one, &some, &zero, &found, w[0], z, &n,
                    work, &work_size, integer_work, integers, &info, 1, 1, 1);
        } else if (strcmp(step, "sygst") == 0) {
            dsygst_(&one, "L", &n, a, &n, b, &n, &info, 1);
        } else if (strcmp(step, "ggev") == 0) {
            dggev_("N", "V", &n, a, &n, b, &n, w[0], w[1], w[2], z, &n, z, &n, work, &work_size,
                   &info, 1, 1);
        } else if (strcmp(step, "ggev3") == 0) {
            dggev3_("N", "V", &n, a, &n, b, &n, w[0], w[1], w[2], z, &n, z, &n, work, &work_size,
                    &info, 1, 1);
        } else if (strcmp(step, "gelss") == 0) {
            dgelss_(&n, &n, &some, a, &n, b, &n, w[0], &zero, &found, work, &work_size, &info);
        } else if (strcmp(step, "sytrf_aa_2stage") == 0) {
            dsytrf_aa_2stage_("L", &n, a, &n, band, &work_size, integers, integer_work, work,
                              &(int){20 * N}, &info, 1);
        } else {
            return 2;
        }
        printf("%d %a\n", info, a[N * N - 1]);
    }
    return info;
}
