/* Does the work that its arguments name, for the tests of opscope-check.
 *
 * FUNCTION:CALLS[:DISTINCT[:FIRST]] makes so many products in encode, decode or score, of 65,536
 * FLOPs each, or in tiny, of 128. They cycle through DISTINCT inputs, numbered from FIRST; by
 * default every input is new. "label=TEXT" labels what follows, and "kill" ends the program. */
#include <cblas.h>
#include <opscope.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 32, TINY_SIDE = 4 };

static void fill(float *matrix, int count, uint64_t seed) {
    for (int i = 0; i < count; i++) {
        seed = (seed ^ seed >> 31) * 0x9e3779b97f4a7c15U + 1;
        matrix[i] = (float)(seed >> 40) / (1 << 23) - 1;
    }
}

__attribute__((noinline)) static void multiply(int side, uint64_t input) {
    static float lhs[SIDE * SIDE];
    static float rhs[SIDE * SIDE];
    static float out[SIDE * SIDE];
    fill(lhs, side * side, (2 * input + 1) << 8);
    fill(rhs, side * side, (2 * input + 2) << 8);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, lhs, side, rhs,
                side, 0, out, side);
}

/* Different bodies, or a compiler would merge the functions. */
static volatile int latest;

static void encode(uint64_t input) {
    multiply(SIDE, input);
    latest = 1;
}

static void decode(uint64_t input) {
    multiply(SIDE, input);
    latest = 2;
}

static void score(uint64_t input) {
    multiply(SIDE, input);
    latest = 3;
}

static void tiny(uint64_t input) {
    multiply(TINY_SIDE, input);
    latest = 4;
}

static uint64_t next_field(char **rest, uint64_t absent) {
    const char *field = strsep(rest, ":");
    return field ? strtoull(field, NULL, 10) : absent;
}

static void work(char *step) {
    static uint64_t unused_input = 1000000;
    static void (*volatile function)(uint64_t);
    switch (strsep(&step, ":")[0]) {
    case 'e':
        function = encode;
        break;
    case 'd':
        function = decode;
        break;
    case 's':
        function = score;
        break;
    default:
        function = tiny;
        break;
    }
    uint64_t calls = next_field(&step, 1);
    uint64_t distinct = next_field(&step, calls);
    uint64_t first = next_field(&step, unused_input);
    unused_input += distinct;
    for (uint64_t call = 0; call < calls; call++) {
        function(first + call % distinct);
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strncmp(argv[i], "label=", strlen("label=")) == 0) {
            opscope_label(argv[i] + strlen("label="));
        } else if (strcmp(argv[i], "kill") == 0) {
            (void)raise(SIGKILL);
        } else {
            work(argv[i]);
        }
    }
    return EXIT_SUCCESS;
}
