/* Runs a loop of sgemm calls with a fixed rhs and an lhs that never repeats, between the lines
 * "start" and "end". That takes in the first call, and so the shim's set-up.
 *
 * bench_gemm M K N CALLS [sparse-edits] [beta] [transposed] [two-threads] [many-sites]
 *            [unchanged] [move-only] */
#include <cblas.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { POOL = 1000 };

static struct {
    int m, k, n;
    long calls;
    bool sparse_edits, beta, transposed, two_threads, many_sites, unchanged, move_only;
} work;

typedef struct {
    float *lhs, *rhs, *out;
} Loop;

static float *random_matrix(int rows, int columns) {
    size_t count = (size_t)rows * (size_t)columns;
    /* Whole cache lines, so that two threads share none. */
    float *values = aligned_alloc(128, (count * sizeof *values + 127) / 128 * 128);
    if (!values) {
        exit(EXIT_FAILURE);
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)drand48() - 0.5F;
    }
    return values;
}

/* One element, which leaves the other rows to be found again; or one in every row and column. */
static void edit_lhs(float *lhs, long input) {
    int edits = work.sparse_edits ? 1 : (work.m > work.k ? work.m : work.k);
    unsigned long bits = (unsigned long)input + 1;
    for (int i = 0, row = 0, column = 0; i < edits; i++) {
        bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
        lhs[(size_t)row * (size_t)work.k + (size_t)column] =
            (float)(int)(bits >> 40) / (1 << 24) - 0.5F;
        row = row + 1 == work.m ? 0 : row + 1;
        column = column + 1 == work.k ? 0 : column + 1;
    }
    lhs[0] = (float)(input % (1 << 24)) / (1 << 24);
}

/* The least that a cache must do: read both factors, and copy a result. */
static void move(const Loop *loop) {
    static float *kept;
    kept = kept ? kept : random_matrix(work.m, work.n);
    static const wchar_t absent = -1;
    if (wmemchr((const wchar_t *)loop->lhs, absent, (size_t)work.m * (size_t)work.k) ||
        wmemchr((const wchar_t *)loop->rhs, absent, (size_t)work.k * (size_t)work.n)) {
        abort();
    }
    memcpy(loop->out, kept, (size_t)work.m * (size_t)work.n * sizeof *kept);
}

__attribute__((noinline)) static void multiply(const Loop *loop, long input) {
    enum CBLAS_TRANSPOSE trans = work.transposed ? CblasTrans : CblasNoTrans;
    if (!work.unchanged) {
        edit_lhs(loop->lhs, input);
    }
    if (work.move_only) {
        move(loop);
        return;
    }
    cblas_sgemm(CblasRowMajor, trans, trans, work.m, work.n, work.k, 1, loop->lhs,
                work.transposed ? work.m : work.k, loop->rhs, work.transposed ? work.k : work.n,
                work.beta ? 1 : 0, loop->out, work.n);
}

static void mark(const char *moment) {
    puts(moment);
    (void)fflush(stdout);
}

static void *run_loop(void *state) {
    Loop *loop = state;
    for (long call = 0; call < work.calls; call++) {
        multiply(loop, call);
        /* For the miner: half of the calls are new, and half come from a pool. */
        if (work.many_sites) {
            multiply(loop, ++call);
            multiply(loop, lrand48() % POOL);
            multiply(loop, lrand48() % POOL);
            call += 2;
        }
    }
    return NULL;
}

int main(int argc, char **argv) {
    if (argc < 5) {
        return 2;
    }
    work.m = (int)strtol(argv[1], NULL, 10);
    work.k = (int)strtol(argv[2], NULL, 10);
    work.n = (int)strtol(argv[3], NULL, 10);
    work.calls = strtol(argv[4], NULL, 10);
    for (int i = 5; i < argc; i++) {
        work.sparse_edits |= strcmp(argv[i], "sparse-edits") == 0;
        work.beta |= strcmp(argv[i], "beta") == 0;
        work.transposed |= strcmp(argv[i], "transposed") == 0;
        work.two_threads |= strcmp(argv[i], "two-threads") == 0;
        work.many_sites |= strcmp(argv[i], "many-sites") == 0;
        work.unchanged |= strcmp(argv[i], "unchanged") == 0;
        work.move_only |= strcmp(argv[i], "move-only") == 0;
    }
    static Loop loops[2];
    int count = work.two_threads ? 2 : 1;
    for (int i = 0; i < count; i++) {
        loops[i] = (Loop){random_matrix(work.m, work.k), random_matrix(work.k, work.n),
                          random_matrix(work.m, work.n)};
    }
    mark("start");
    pthread_t second;
    if (count == 2 && pthread_create(&second, NULL, run_loop, &loops[1]) != 0) {
        return EXIT_FAILURE;
    }
    run_loop(&loops[0]);
    if (count == 2) {
        pthread_join(second, NULL);
    }
    mark("end");
    return 0;
}
