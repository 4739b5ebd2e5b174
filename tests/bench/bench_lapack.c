/* Factors or decomposes a matrix that never repeats, between the lines "start" and "end".
 *
 * bench_lapack getrf|potrf|syevd N CALLS */
#include <stdio.h>
#include <stdlib.h>

void dgetrf_(const int *, const int *, double *, const int *, int *, int *);
void dpotrf_(const char *, const int *, double *, const int *, int *, size_t);
void dsyevd_(const char *, const char *, const int *, double *, const int *, double *, double *,
             const int *, int *, const int *, int *, size_t, size_t);

enum { LARGEST = 1024, MOST_WORK = 2 * LARGEST * LARGEST + 6 * LARGEST + 1 };

static double original[LARGEST * LARGEST], matrix[LARGEST * LARGEST];
static double work[MOST_WORK], values[LARGEST];
static int integers[5 * LARGEST + 3];

static void mark(const char *moment) {
    puts(moment);
    (void)fflush(stdout);
}

int main(int argc, char **argv) {
    int n = argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (n < 1 || n > LARGEST) {
        return 2;
    }
    for (int i = 0; i < n * n; i++) {
        original[i] = drand48() + (i % (n + 1) == 0 ? n : 0);
    }
    int work_size = 2 * n * n + 6 * n + 1;
    int integer_count = 5 * n + 3;
    int info = 0;
    mark("start");
    for (long call = strtol(argv[3], NULL, 10); call > 0 && info == 0; call--) {
        double scale = 1 + (double)call * 1e-7;
        for (int i = 0; i < n * n; i++) {
            matrix[i] = scale * original[i];
        }
        if (argv[1][0] == 'g') {
            dgetrf_(&n, &n, matrix, &n, integers, &info);
        } else if (argv[1][0] == 'p') {
            dpotrf_("L", &n, matrix, &n, &info, 1);
        } else {
            dsyevd_("V", "L", &n, matrix, &n, values, work, &work_size, integers, &integer_count,
                    &info, 1, 1);
        }
    }
    mark("end");
    return info != 0;
}
