// Leaves a BLAS call by longjmp from its error handler, as R does, and then goes on.

#include "scenario.h"

#include <setjmp.h>

void xerbla_(const char *routine, const int *argument, size_t routine_length);
void sgemm_(const char *, const char *, const int *, const int *, const int *, const float *,
            const float *, const int *, const float *, const int *, const float *, float *,
            const int *, size_t, size_t);

static jmp_buf recovery;

void xerbla_(const char *routine, const int *argument, size_t routine_length) {
    (void)routine_length;
    printf("%.5s refused argument %d\n", routine, *argument);
    longjmp(recovery, 1);
}

// Untouched stack keeps whatever the abandoned call left there.
__attribute__((noinline)) static void multiply_deeper(void) {
    volatile char untouched[16384];
    untouched[0] = 0;
    multiply(untouched[0]);
}

__attribute__((noinline)) static void call_with_size(int m) {
    static float a[ELEMENTS], b[ELEMENTS], c[ELEMENTS];
    const int side = SIDE;
    const float one = 1;
    sgemm_("N", "N", &m, &side, &side, &one, a, &side, b, &side, &one, c, &side, 1, 1);
}

__attribute__((noinline)) static void fail_deeper(void) {
    volatile char untouched[16384];
    untouched[0] = 1;
    call_with_size(-untouched[0]);
}

// Three failures, each followed by a good call: from a deeper, an equal and a shallower frame.
int main(void) {
    if (setjmp(recovery) == 0)
        call_with_size(-1);
    multiply_deeper();
    if (setjmp(recovery) == 0)
        call_with_size(-1);
    call_with_size(SIDE);
    if (setjmp(recovery) == 0)
        fail_deeper();
    multiply(1);
    return EXIT_SUCCESS;
}
