// What the host programs share: one small product, and a choice of scenario by name.
#ifndef OPSCOPE_TESTS_SCENARIO_H
#define OPSCOPE_TESTS_SCENARIO_H

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 8, ELEMENTS = SIDE * SIDE };

// A scenario gets the word after its name, or "".
struct scenario {
    const char *name;
    void (*run)(const char *argument);
};

static inline void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "host: %s failed\n", what);
        abort();
    }
}

// One sgemm of 1,024 FLOPs with a checked result. Equal seeds give equal products.
static inline void multiply(int seed) {
    float a[ELEMENTS], b[ELEMENTS], c[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++) {
        a[i] = (float)(seed % 100000 + i);
        b[i] = i % (SIDE + 1) == 0 ? 2.0F : 0.0F;
    }
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, a, SIDE, b, SIDE, 0,
                c, SIDE);
    for (int i = 0; i < ELEMENTS; i++)
        require(c[i] == 2 * a[i], "the product");
}

static inline void repeat_product(int times) {
    for (int i = 0; i < times; i++)
        multiply(0);
}

static inline void distinct_products(int count) {
    for (int i = 1; i <= count; i++)
        multiply(i);
}

// Longer than the 100 ms for which the shim may hold a call back.
static inline void outwait_buffering(void) {
    struct timespec pause = {0, 250000000};
    nanosleep(&pause, NULL);
}

static inline int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

// The table ends with an empty entry.
static inline int run_scenario(const struct scenario *table, int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (; argc > 1 && table->name; table++) {
        if (strcmp(table->name, argv[1]) == 0) {
            table->run(argc > 2 ? argv[2] : "");
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "usage: %s SCENARIO [ARGUMENT]\n", argv[0]);
    return 2;
}

#endif
