// Prints the process state that a BLAS call could disturb, for comparison with a plain run.

#include "scenario.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

#ifdef __x86_64__
#include <xmmintrin.h>
static unsigned control_register(void) {
    return _mm_getcsr();
}
static void flush_denormals(void) {
    _mm_setcsr(_mm_getcsr() | 0x8040);
}
#else
static unsigned control_register(void) {
    return 0;
}
static void flush_denormals(void) {}
#endif

// Large enough for every sketch, including the rank's.
enum { N = 40 };
static double a[N * N], b[N * N], c[N * N];

static void product(double alpha) {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, N, N, N, alpha, a, N, b, N, 0, c, N);
}

// Copies bytes, since loading a signalling NaN may raise a flag.
static void scatter(const double *value, int step) {
    for (int i = 0; i < N * N; i++) {
        a[i] = i % 7;
        if (i % step == 0)
            memcpy(&a[i], value, sizeof *value);
    }
}

static void print_floating_point_state(void) {
    unsigned long long first = 0;
    memcpy(&first, c, sizeof first);
    printf("flags %x traps %x rounding %x register %x result %llx\n", fetestexcept(FE_ALL_EXCEPT),
           fegetexcept(), fegetround(), control_register(), first);
}

// With b = 0 the product raises few flags or none, and measuring a would raise many.
static void special_values(const char *mode) {
    static const double values[] = {DBL_MAX, DBL_MIN,  1.0 / 3,           DBL_TRUE_MIN,
                                    NAN,     INFINITY, __builtin_nans("")};
    if (strcmp(mode, "sticky") == 0)
        fesetround(FE_UPWARD);
    if (strcmp(mode, "flush") == 0)
        flush_denormals();
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        for (int step = 1; step <= 3; step++) {
            scatter(&values[i], step);
            feclearexcept(FE_ALL_EXCEPT);
            if (strcmp(mode, "sticky") == 0)
                feraiseexcept(FE_DIVBYZERO);
            product(1);
            print_floating_point_state();
        }
    }
}

// Each product is exact, so a trap can only come from the shim, at a call or at exit.
static void traps(const char *unused) {
    (void)unused;
    static const double values[] = {DBL_MAX, DBL_MIN, 1.0 / 3, DBL_TRUE_MIN, NAN};
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        scatter(&values[i], 2);
        product(1);
        print_floating_point_state();
    }
}

// The flags that the real product raises must survive, and its rounding mode must be the host's.
static void raised_by_blas(const char *unused) {
    (void)unused;
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    for (int mode = 0; mode < 3; mode++) {
        for (int i = 0; i < N * N; i++)
            a[i] = b[i] = 1.0 / (i + 3);
        a[N * N - 1] = b[N * N - 1] = DBL_MAX;
        fesetround(modes[mode]);
        feclearexcept(FE_ALL_EXCEPT);
        product(0.3);
        require(fetestexcept(FE_OVERFLOW), "overflowing");
        print_floating_point_state();
    }
}

static void error_number(const char *unused) {
    (void)unused;
    for (int seed = 0; seed < 5000; seed++) {
        errno = seed % 2 ? 0 : EDOM;
        multiply(seed);
        require(errno == (seed % 2 ? 0 : EDOM), "keeping errno");
    }
}

static void loader_error(const char *unused) {
    (void)unused;
    distinct_products(3);
    const char *error = dlerror();
    puts(error ? error : "no loader error");
}

static void signals(const char *unused) {
    (void)unused;
    distinct_products(5000);
    sigset_t blocked, pending;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigpending(&pending);
    for (int signal_number = 1; signal_number < NSIG; signal_number++) {
        struct sigaction action;
        if (sigaction(signal_number, NULL, &action) == 0)
            printf("%d: default %d blocked %d pending %d\n", signal_number,
                   action.sa_handler == SIG_DFL, sigismember(&blocked, signal_number),
                   sigismember(&pending, signal_number));
    }
}

static void next_descriptor(const char *unused) {
    (void)unused;
    distinct_products(5000);
    printf("%d\n", open("/dev/null", O_RDONLY));
}

static void environment(const char *unused) {
    (void)unused;
    distinct_products(3);
    for (char **entry = environ; *entry; entry++)
        printf("%s%c", *entry, '\0');
}

static void decimal_commas(const char *locale) {
    require(setlocale(LC_ALL, locale) != NULL, "setlocale");
    for (int call = 0; call < 20; call++) {
        for (int i = 0; i < N * N; i++) {
            a[i] = sin(i * i) * (1 + 0.03 * call);
            b[i] = cos(i * i);
        }
        product(0.5);
    }
    printf("%.1f\n", 0.5);
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {
        {"special_values", special_values},   {"traps", traps},
        {"raised_by_blas", raised_by_blas},   {"errno", error_number},
        {"loader_error", loader_error},       {"signals", signals},
        {"next_descriptor", next_descriptor}, {"environment", environment},
        {"decimal_commas", decimal_commas},   {NULL, NULL},
    };
    return run_scenario(scenarios, argc, argv);
}
