#include "miner/doctor/gemm_rate.h"

#include "core/base/clock.h"
#include "miner/run/launch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MEASURED_NS = 200 * NS_PER_MS, MOST_SECONDS = 30 };

/* A library with narrow integers reads the low half of a wide one. */
typedef void Gemm(const char *, const char *, const int64_t *m, const int64_t *n, const int64_t *k,
                  const double *alpha, const double *a, const int64_t *, const double *b,
                  const int64_t *, const double *beta, double *c, const int64_t *, size_t, size_t);

static Gemm *load_gemm(const char *path) {
    static const char *const names[] = {"dgemm_", "dgemm_64_", "scipy_dgemm_", "scipy_dgemm_64_"};
    void *library = dlopen(path, RTLD_LAZY);
    void *address = NULL;
    for (size_t i = 0; library && !address && i < sizeof names / sizeof *names; i++) {
        address = dlsym(library, names[i]);
    }
    Gemm *gemm;
    memcpy((void *)&gemm, (const void *)&address, sizeof address);
    return gemm;
}

static double time_calls(Gemm *gemm) {
    const int64_t n = GEMM_ORDER;
    const double one = 1;
    double *matrices = allocate(3 * (size_t)(n * n), sizeof(double));
    for (int64_t i = 0; i < 3 * n * n; i++) {
        matrices[i] = 1 / (double)(1 + i % 97);
    }
    double best = 0;
    for (uint64_t first = clock_ns(), start = first; start - first < MEASURED_NS;) {
        gemm("N", "N", &n, &n, &n, &one, matrices, &n, matrices + n * n, &n, &one,
             matrices + 2 * n * n, &n, 1, 1);
        uint64_t end = clock_ns();
        best = fmax(best, 2 * (double)(n * n * n) / (double)(end - start));
        start = end;
    }
    free(matrices);
    return best;
}

static _Noreturn void answer(const char *path, uint64_t threads, const char *kernels, int pipe) {
    static const char *const pools[] = {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
                                        "BLIS_NUM_THREADS", "OMP_NUM_THREADS"};
    for (size_t i = 0; i < sizeof pools / sizeof *pools; i++) {
        set_variable(pools[i], digits_of(threads).text);
    }
    unsetenv("OPENBLAS_CORETYPE");
    if (kernels) {
        set_variable("OPENBLAS_CORETYPE", kernels);
    }
    alarm(MOST_SECONDS);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    Gemm *gemm = load_gemm(path);
    double rate = gemm ? time_calls(gemm) : NAN;
    _exit(write(pipe, &rate, sizeof rate) != sizeof rate);
}

double measure_gemm(const char *path, uint64_t threads, const char *kernels) {
    int ends[2];
    double rate = NAN;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return rate;
    }
    pid_t child = fork();
    if (child == 0) {
        answer(path, threads, kernels, ends[1]);
    }
    close(ends[1]);
    bool has_answered = child > 0 && read(ends[0], &rate, sizeof rate) == sizeof rate;
    close(ends[0]);
    if (child > 0) {
        waitpid(child, NULL, 0);
    }
    return has_answered ? rate : NAN;
}
