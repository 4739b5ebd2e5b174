// Takes blocks from the heap between calls, on one thread after another, and prints where they lie.

#include "scenario.h"

#include <malloc.h>
#include <pthread.h>
#include <stdint.h>

void dgesv_(const int *, const int *, double *, const int *, int *, double *, const int *, int *);

enum { ORDER = 300, AREA = ORDER * ORDER, STEPS = 12, PAGE = 4096 };

static double a[AREA], b[AREA], c[AREA];
static void *blocks[3 * STEPS];
static size_t block_count;

static void solve(int step) {
    int order = ORDER, one = 1, pivots[ORDER], info;
    for (int i = 0; i < AREA; i++)
        c[i] = i % (ORDER + 1) == 0 ? ORDER : 1.0 / (1 + i % 7);
    b[0] = step + 0.1;
    dgesv_(&order, &one, c, &order, pivots, b, &order, &info);
}

// The largest block lies on the heap only once something larger has been freed.
static void *work(void *unused) {
    for (int step = 0; step < STEPS; step++) {
        a[step / 2] = 1;
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, ORDER, ORDER, ORDER, 1, a, ORDER, a,
                    ORDER, 0, c, ORDER);
        solve(step);
        void *block = blocks[block_count++] =
            malloc((size_t)24 << step << (step == STEPS - 1 ? 3 : 0));
        struct mallinfo2 heap = mallinfo2();
        printf("%zu %zu %zu\n", (size_t)((uintptr_t)block % PAGE), heap.uordblks, heap.hblks);
    }
    return unused;
}

int main(void) {
    work(NULL);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        require(pthread_create(&thread, NULL, work, NULL) == 0, "a thread");
        pthread_join(thread, NULL);
    }
    return 0;
}
