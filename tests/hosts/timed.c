// Calls routines that are only timed, and prints all that they return.
#include "scenario.h"

#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <setjmp.h>

double ddot_(const int *, const double *, const int *, const double *, const int *);
float sdot_(const int *, const float *, const int *, const float *, const int *);
double complex zdotc_(const int *, const void *, const int *, const void *, const int *);
float complex cdotu_(const int *, const void *, const int *, const void *, const int *);
void dcopy_(const int *, const double *, const int *, double *, const int *);
double dlange_(const char *, const int *, const int *, const double *, const int *, double *);
void dgehrd_(const int *, const int *, const int *, double *, const int *, double *, double *,
             const int *, int *);
void dgesvx_(const char *, const char *, const int *, const int *, double *, const int *, double *,
             const int *, int *, char *, double *, double *, double *, const int *, double *,
             const int *, double *, double *, double *, double *, int *, int *);

enum { LONG = 5000, ORDER = 200, ROWS = 2000, COLUMNS = 600 };
static const int ONE = 1, ZERO = 0;

static double *numbers(size_t count) {
    double *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (double)(i * 7919 % 101) / 8 - 6;
    return values;
}

static void returns(const char *argument) {
    int n = number(argument);
    double *x = numbers(2 * (size_t)LONG + 2);
    static float singles[2 * LONG];
    for (int i = 0; i < 2 * LONG; i++)
        singles[i] = (float)(i % 7);
    feclearexcept(FE_ALL_EXCEPT);
    errno = EDOM;
    for (int i = 0; i < 3; i++) {
        double complex wide = zdotc_(&n, x, &ONE, x + 2, &ONE);
        float complex narrow = cdotu_(&n, singles, &ONE, singles, &ONE);
        double by_address[2];
        cblas_zdotu_sub(n, x, 1, x + 2, 1, by_address);
        cblas_daxpy(n, 0.5, x + LONG, 1, x, 1);
        printf("%a %a %a %a %a %a %a %a %a\n", ddot_(&n, x, &ONE, x + 1, &ONE),
               sdot_(&n, singles, &ONE, singles, &ONE), creal(wide), cimag(wide), crealf(narrow),
               cimagf(narrow), by_address[0], by_address[1], cblas_ddot(n, x, 1, x, 1));
    }
    printf("%d %d\n", errno, fetestexcept(FE_ALL_EXCEPT));
    int side = 50;
    printf("%a\n", dlange_("M", &side, &side, x, &side, NULL));
    free(x);
}

// Most of its 22 arguments are on the stack, and its strings have no lengths.
static void many_arguments(const char *unused) {
    (void)unused;
    int n = ORDER, info;
    static int pivots[ORDER], integers[ORDER];
    static double factors[ORDER * ORDER], r[ORDER], c[ORDER], x[ORDER], work[4 * ORDER];
    double *a = numbers((size_t)ORDER * ORDER), *b = numbers(ORDER), rcond, forward, backward;
    for (int i = 0; i < ORDER; i++)
        a[(size_t)i * (ORDER + 1)] += 1000;
    char equilibrated;
    dgesvx_("E", "N", &n, &ONE, a, &n, factors, &n, pivots, &equilibrated, r, c, b, &n, x, &n,
            &rcond, &forward, &backward, work, integers, &info);
    printf("%d %c %a %a %a\n", info, equilibrated, x[0], rcond, forward);
    free(a);
    free(b);
}

// The same matrix each time, so that the products inside repeat.
static void hessenberg(const char *argument) {
    int n = ORDER, query = -1, size = 100 * ORDER, info;
    static double tau[ORDER], work[100 * ORDER];
    for (int i = 0; i < number(argument); i++) {
        double *a = numbers((size_t)ORDER * ORDER);
        dgehrd_(&n, &ONE, &n, a, &n, tau, work, &query, &info);
        dgehrd_(&n, &ONE, &n, a, &n, tau, work, &size, &info);
        printf("%d %a\n", info, a[ORDER * ORDER - 1]);
        free(a);
    }
}

static void products_and_dots(const char *argument) {
    double *x = numbers(LONG);
    distinct_products(5);
    for (int i = 0; i < number(argument); i++)
        cblas_ddot(LONG, x, 1, x, 1);
    free(x);
}

static void fill(const char *argument) {
    int n = LONG * 4, step = number(argument);
    double *from = numbers((size_t)n), *to = numbers((size_t)n);
    for (int i = 0; i < 20000; i++)
        dcopy_(&n, from, step ? &ONE : &ZERO, to, &ONE);
    free(from);
    free(to);
}

// With 0, each dot is of the same column.
static void columns(const char *argument) {
    double *a = numbers((size_t)ROWS * COLUMNS), *x = numbers(ROWS), sum = 0;
    for (int i = 0; i < 50 * COLUMNS; i++)
        sum += cblas_ddot(ROWS, a + (ptrdiff_t)(i % COLUMNS) * number(argument), COLUMNS, x, 1);
    printf("%a\n", sum);
    free(a);
    free(x);
}

static jmp_buf handler;

void xerbla_(const char *name, const int *argument, size_t length);
void xerbla_(const char *name, const int *argument, size_t length) {
    (void)name, (void)argument, (void)length;
    longjmp(handler, 1);
}

static void jump_out(const char *unused) {
    (void)unused;
    int n = 4, info;
    double a[16];
    if (setjmp(handler) == 0)
        dgehrd_(&n, &ZERO, &n, a, &n, a, a, &n, &info);
    repeat_product(3);
    hessenberg("2");
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {{"returns", returns},
                                                {"many-arguments", many_arguments},
                                                {"hessenberg", hessenberg},
                                                {"products-and-dots", products_and_dots},
                                                {"fill", fill},
                                                {"columns", columns},
                                                {"jump-out", jump_out},
                                                {0}};
    return run_scenario(scenarios, argc, argv);
}
