/* Small workloads whose sites and repeats are known by construction: known_answers NAME [COUNT]
 * With a third argument, it prints its peak of memory last. */
#include "peak_memory.h"

#include <cblas.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 4, POOL = 100 };

static float weights[SIDE * SIDE] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 8};
static double checksum;

/* No two inputs share a row or a column, or lie close. */
__attribute__((noinline)) static void multiply(long input) {
    float lhs[SIDE * SIDE];
    float out[SIDE * SIDE];
    unsigned long bits = (unsigned long)input + 1;
    for (int i = 0; i < SIDE * SIDE; i++) {
        bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
        lhs[i] = (float)(int)(bits >> 40) / (1 << 23) - 1;
    }
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, lhs, SIDE, weights,
                SIDE, 0, out, SIDE);
    checksum += out[0];
}

__attribute__((noinline)) static void encode(long calls) {
    for (long i = 0; i < calls; i++) {
        multiply(i); /* line: encode */
    }
}

__attribute__((always_inline)) static inline void decode(long calls) {
    for (long i = 0; i < calls; i++) {
        multiply(i); /* line: decode */
    }
}

static void *encode_on_thread(void *calls) {
    encode(*(long *)calls);
    return NULL;
}

/* Frames of varying size move the return addresses about. */
__attribute__((noinline)) static void behind_alloca(long input) {
    volatile char *scratch = __builtin_alloca((size_t)(16 + input % 7 * 16));
    scratch[0] = 0;
    multiply(input);
}

__attribute__((noinline)) static void one_deeper(long input) {
    behind_alloca(input);
}

static long next_pick(void) {
    return lrand48() % POOL;
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    long count = argc > 2 ? strtol(argv[2], NULL, 10) : 5;
    if (strcmp(name, "two-callers") == 0) {
        encode(count);
        decode(count - 2);
    } else if (strcmp(name, "two-threads") == 0) {
        pthread_t thread;
        encode(count);
        pthread_create(&thread, NULL, encode_on_thread, &count);
        pthread_join(thread, NULL);
    } else if (strcmp(name, "alloca") == 0) {
        for (long i = 0; i < count; i++) {
            behind_alloca(lrand48());
            one_deeper(lrand48());
            one_deeper(lrand48());
        }
    } else if (strcmp(name, "twice") == 0) {
        for (long i = 0; i < count; i++) {
            multiply(i);
            multiply(i);
        }
    } else {
        long fresh = strcmp(name, "fresh") == 0 ? count : 0;
        fresh = strcmp(name, "pool-from-halfway") == 0 ? count / 2 : fresh;
        long pooled_until = strcmp(name, "pool-until-halfway") == 0 ? count / 2 : count;
        for (long i = 0; i < count; i++) {
            multiply(i >= fresh && i < pooled_until ? next_pick() : POOL + i);
        }
    }
    printf("%a\n", checksum);
    if (argc > 3) {
        printf("%ld\n", peak_kibibytes());
    }
    return 0;
}
