// Complex dots in both conventions. As a library, or with -DHOST the program that calls it.
#include <complex.h>
#include <stdio.h>

#ifdef RESULT_FIRST
void zdotc_(double complex *result, const int *n, const double complex *x, const int *incx,
            const double complex *y, const int *incy);
#else
double complex zdotc_(const int *n, const double complex *x, const int *incx,
                      const double complex *y, const int *incy);
#endif

#ifdef HOST
int main(void) {
    static double complex x[5000], y[5000];
    const int one = 1;
    for (int i = 0; i < 5000; i++)
        x[i] = 1 + 2 * I, y[i] = 3;
    for (int n = 5000; n > 0; n -= 1000) {
        double complex result = 7;
#ifdef RESULT_FIRST
        zdotc_(&result, &n, x, &one, y, &one);
#else
        result = zdotc_(&n, x, &one, y, &one);
#endif
        printf("%g %g\n", creal(result), cimag(result));
    }
    return 0;
}
#else
static double complex dot(int n, const double complex *x, int incx, const double complex *y,
                          int incy) {
    double complex sum = 0;
    for (long i = 0; i < n; i++)
        sum += conj(x[i * incx]) * y[i * incy];
    return sum;
}

#ifdef RESULT_FIRST
void zdotc_(double complex *result, const int *n, const double complex *x, const int *incx,
            const double complex *y, const int *incy) {
    *result = dot(*n, x, *incx, y, *incy);
}
#else
double complex zdotc_(const int *n, const double complex *x, const int *incx,
                      const double complex *y, const int *incy) {
    return dot(*n, x, *incx, y, *incy);
}
#endif
#endif
