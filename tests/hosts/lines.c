// One product in an inlined function, beside a long function that the linker may discard. Then it
// prints its open descriptors. With an argument, a forked child multiplies too.

#include <cblas.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define EIGHT(statement)                                                                           \
    statement statement statement statement statement statement statement statement

static float a[64], b[64], c[64];
volatile int progress;

static inline __attribute__((always_inline)) void multiply(void) {
    cblas_sgemm(101, 111, 111, 8, 8, 8, 1, a, 8, b, 8, 0, c, 8); // site: product
    progress++;
}

int main(int argc, char **argv) {
    (void)argv;
    a[0] = b[0] = 1;
    for (int round = 0; round < argc; round++) {
        if (round > 0 && fork() > 0) {
            int status = 1;
            wait(&status);
            return status != 0;
        }
        multiply(); // site: caller
    }
    // The trace's own descriptor is higher.
    for (int descriptor = 3; descriptor < 32; descriptor++) {
        if (fcntl(descriptor, F_GETFD) >= 0)
            printf("%d is open\n", descriptor);
    }
    return 0;
}

void discarded(void);

void discarded(void) {
    EIGHT(EIGHT(EIGHT(multiply();)))
}
