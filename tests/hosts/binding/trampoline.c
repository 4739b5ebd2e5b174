// Points libblastrampoline at OpenBLAS, and then at a LAPACK that is itself linked to
// libblastrampoline. That keeps from forwarding to itself only by comparing addresses.

#include <stddef.h>
#include <stdio.h>

int lbt_forward(const char *library, int clear, int verbose, const char *suffix);
void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *, size_t, size_t);

#ifdef AS_LAPACK
// Enough for libblastrampoline to take it for a library with 32-bit integers.
int isamax_(void);

int isamax_(void) {
    return 2;
}
#else
int main(void) {
    lbt_forward("libopenblas.so.0", 1, 0, NULL);
    lbt_forward("./liblapack_on_top.so", 0, 0, NULL);
    const int one = 1;
    const double a = 2, b = 3, alpha = 1, beta = 0;
    double c = 0;
    dgemm_("N", "N", &one, &one, &one, &alpha, &a, &one, &b, &one, &beta, &c, &one, 1, 1);
    printf("%g\n", c);
    return 0;
}
#endif
