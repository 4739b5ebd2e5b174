// Wasteful formulas as C programs write them: column-major, with padding.

#include "scenario.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { N = 64, STRIDE = 67 };

void dgetrf_(const int *, const int *, double *, const int *, int *, int *);
void dgetri_(const int *, double *, const int *, const int *, double *, const int *, int *);

static double a[STRIDE * N], b[STRIDE * N], c[STRIDE * N], d[STRIDE * N], x[N], y[N];

static void fill(double *values, size_t count) {
    static unsigned seed;
    for (size_t i = 0; i < count; i++)
        values[i] = rand_r(&seed) / 1e9 - 1;
}

static void refresh(void) {
    fill(a, (size_t)STRIDE * N);
    fill(b, (size_t)STRIDE * N);
    fill(x, N);
}

#define GEMM(first, second, lhs, rhs, out)                                                         \
    cblas_dgemm(CblasColMajor, first, second, N, N, N, 1, lhs, STRIDE, rhs, STRIDE, 0, out, STRIDE)
#define GEMV(matrix, vector)                                                                       \
    cblas_dgemv(CblasColMajor, CblasNoTrans, N, N, 1, matrix, STRIDE, vector, 1, 0, y, 1)

static void order(const char *rounds) {
    for (int round = 0; round < number(rounds); round++) {
        refresh();
        GEMM(CblasNoTrans, CblasNoTrans, a, b, c); // site: product
        GEMV(c, x);                                // site: use
    }
}

static void inverse(const char *rounds) {
    int n = N, stride = STRIDE, pivots[N], info;
    for (int round = 0; round < number(rounds); round++) {
        refresh();
        dgetrf_(&n, &n, a, &stride, pivots, &info);
        dgetri_(&n, a, &stride, pivots, c, &n, &info);
        GEMV(a, x);
    }
}

static void symmetric(const char *rounds) {
    for (int round = 0; round < number(rounds); round++) {
        refresh();
        GEMM(CblasTrans, CblasNoTrans, a, a, c);
    }
}

static void transposed(const char *rounds) {
    for (int round = 0; round < number(rounds); round++) {
        refresh();
        GEMM(CblasTrans, CblasNoTrans, a, b, c);
        GEMM(CblasTrans, CblasNoTrans, b, a, d);
    }
}

// The padding is not zero.
static void diagonal(const char *rounds) {
    for (int round = 0; round < number(rounds); round++) {
        refresh();
        for (int i = 0; i < STRIDE * N; i++)
            a[i] = i % STRIDE < N && i % STRIDE != i / STRIDE ? -0.0 : a[i];
        GEMM(CblasNoTrans, CblasNoTrans, a, b, c);
    }
}

// The last vector ends where the memory does.
static void batch(const char *rounds) {
    size_t bytes = (size_t)getpagesize() * 16;
    double *vectors = mmap(NULL, 2 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(mprotect(vectors, bytes, PROT_READ | PROT_WRITE) == 0, "mprotect");
    for (int round = 0; round < number(rounds); round++) {
        refresh();
        fill(vectors, bytes / sizeof *vectors);
        for (size_t i = 0; i < bytes / sizeof *vectors; i += N)
            GEMV(a, vectors + i);
    }
}

static void without_watchpoints(const char *rounds) {
    enum { LARGE = 200 };
    static double large[3][LARGE * LARGE];
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) == 0,
            "seccomp");
    for (int round = 0; round < number(rounds); round++) {
        fill(large[0], (size_t)LARGE * LARGE);
        fill(large[1], (size_t)LARGE * LARGE);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, LARGE, LARGE, LARGE, 1, large[0],
                    LARGE, large[1], LARGE, 0, large[2], LARGE);
    }
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {
        {"order", order},
        {"inverse", inverse},
        {"symmetric", symmetric},
        {"transposed", transposed},
        {"diagonal", diagonal},
        {"batch", batch},
        {"without_watchpoints", without_watchpoints},
        {NULL, NULL},
    };
    return run_scenario(scenarios, argc, argv);
}
