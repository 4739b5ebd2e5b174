// Long loops of small calls. The scenario "surprises" changes one thing about a call now and then,
// and prints for each caller, routine and label the calls that it made and their sizes.
#include "opscope.h"
#include "scenario.h"

#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

typedef const int *size;
void dgemm_(const char *, const char *, size, size, size, const double *, const double *, size,
            const double *, size, const double *, double *, size, size_t, size_t);
void dgesv_(size, size, double *, size, int *, double *, size, int *);

enum { SGEMM, DGEMM, DTRSM, DGESV, ROUTINES };
enum { LONGEST = 64, PATHS = 2, LABELS = 2, ONE_IN = 700 };

typedef struct {
    int m, n;
    double alpha;
    bool is_left;
} Call;

static float singles[3][LONGEST * LONGEST];
static double a[ELEMENTS], b[ELEMENTS], c[ELEMENTS];
static volatile int returns; // so that nothing is a tail call, and no two functions are merged

static void fill_with_news(void) {
    for (size_t i = 0; i < ELEMENTS; i++) {
        singles[0][i] = (float)(b[i] = drand48());
        a[i] = i % (SIDE + 1) == 0 ? 2 + b[i] : 0.01;
    }
}

__attribute__((noinline)) static void make(int routine, const Call *call) {
    static const int side = SIDE, k = 3;
    static const double zero = 0;
    int pivots[SIDE], info;
    if (routine == SGEMM)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, call->m, call->n, k,
                    (float)call->alpha, singles[0], SIDE, singles[1], SIDE, 0, singles[2], SIDE);
    else if (routine == DGEMM)
        dgemm_("N", "N", &call->m, &call->n, &k, &call->alpha, a, &side, b, &side, &zero, c, &side,
               1, 1);
    else if (routine == DTRSM)
        cblas_dtrsm(CblasColMajor, call->is_left ? CblasLeft : CblasRight, CblasLower, CblasNoTrans,
                    CblasNonUnit, call->m, call->n, call->alpha, a, SIDE, b, SIDE);
    else
        dgesv_(&call->m, &call->n, a, &side, pivots, b, &side, &info);
    returns++;
}

__attribute__((noinline)) static void usual_path(int routine, const Call *call) {
    make(routine, call);
    returns++;
}

__attribute__((noinline)) static void rare_path(int routine, const Call *call) {
    make(routine, call);
    returns--;
}

static bool happens(void) {
    return lrand48() % ONE_IN == 0;
}

static long gemm_flops(const Call *call) {
    return call->alpha == 0 ? 0 : 2L * call->m * call->n * 3;
}

static void surprises(const char *rounds) {
    static const char *const routines[] = {"sgemm", "dgemm", "dtrsm", "dgesv"};
    static const char *const labels[] = {"one", "other"};
    static void (*volatile const paths[])(int, const Call *) = {usual_path, rare_path};
    static long calls[PATHS][ROUTINES][LABELS], flops[PATHS][ROUTINES][LABELS];
    int label = 0;
    opscope_label(labels[label]);
    for (long i = 0, count = (long)ROUTINES * number(rounds); i < count; i++) {
        int routine = (int)(i % ROUTINES), path = happens();
        if (happens() && i % 8 == 0)
            opscope_label(labels[label ^= 1]);
        Call call = {4, 2, 1, true};
        call.m += happens();
        call.n += happens();
        call.alpha -= happens();
        call.is_left ^= happens();
        fill_with_news();
        paths[path](routine, &call);
        calls[path][routine][label]++;
        flops[path][routine][label] += gemm_flops(&call);
    }
    for (int path = 0; path < PATHS; path++)
        for (int routine = 0; routine < ROUTINES; routine++)
            for (label = 0; label < LABELS; label++)
                printf("%s %s %s %ld %ld\n", path ? "rare_path" : "usual_path", routines[routine],
                       labels[label], calls[path][routine][label], flops[path][routine][label]);
}

static long multiply_sides(int m, int k, int n) {
    singles[0][0] = (float)drand48();
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, singles[0], LONGEST,
                singles[1], LONGEST, 0, singles[2], LONGEST);
    return 2L * m * k * n;
}

static int any_side(void) {
    return 1 + (int)(lrand48() % LONGEST);
}

static void label_by_number(int site) {
    char label[16];
    snprintf(label, sizeof label, "%d", site);
    opscope_label(label);
}

static void new_tiny_products(int count) {
    for (int i = 0; i < count; i++) {
        fill_with_news();
        make(DGEMM, &(Call){4, 4, 1, true});
    }
}

// Prints the FLOPs of its calls.
static void shapes(const char *count) {
    long flops = 0;
    for (int i = 0; i < number(count); i++)
        flops += multiply_sides(any_side(), any_side(), any_side());
    printf("%ld\n", flops);
}

static void rows(const char *count) {
    for (int i = 0; i < number(count); i++)
        multiply_sides(any_side(), 33, 9);
}

static void sites_and_shapes(const char *count) {
    for (int i = 0; i < number(count); i++) {
        label_by_number(i % 500);
        multiply_sides(any_side(), any_side(), any_side() / 8 + 1);
    }
}

static void workers(const char *count) {
    for (int i = 0; i < number(count); i++) {
        if (fork() == 0) {
            new_tiny_products(6000);
            _exit(0);
        }
        wait(NULL);
    }
}

// After many tiny products come a few larger ones, which are all the same if `repeats` is 1.
static void latecomer(const char *repeats) {
    new_tiny_products(200000);
    opscope_label("late");
    for (int i = 0; i < 300; i++) {
        if (!number(repeats))
            fill_with_news();
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 16, 16, 16, 1, singles[0], 16,
                    singles[1], 16, 0, singles[2], 16);
    }
}

// Each of 500 labels is a site, with so many small calls. A site with larger repeats comes last.
static void many_sites(const char *calls) {
    for (int site = 0; site < 500; site++) {
        label_by_number(site);
        new_tiny_products(number(calls));
    }
    opscope_label("last");
    static double large[3][200 * 200];
    for (int i = 0; i < 200; i++) {
        large[0][0] = large[1][0] = 1 + i % 5;
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 100, 100, 100, 1, large[0], 200,
                    large[1], 200, 0, large[2], 200);
    }
}

// "CALLS,POOL,SEED": the second half of the calls come from a pool.
static void late_pool(const char *argument) {
    char *rest = NULL;
    long calls = strtol(argument, &rest, 10);
    long pool = strtol(rest + 1, &rest, 10);
    long first = 1000003L * number(rest + 1);
    srand48(first);
    for (long i = 0; i < calls; i++) {
        unsigned long bits = (unsigned long)(first + (i < calls / 2 ? pool + i : lrand48() % pool));
        for (size_t j = 0; j < ELEMENTS / 2; j++) {
            bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U + 1;
            singles[0][j] = (float)(bits >> 40);
        }
        make(SGEMM, &(Call){4, 4, 1, true});
    }
}

// Each larger product comes three times running, with a tiny one between.
static void triples(const char *count) {
    for (int i = 0; i < 3 * number(count); i++) {
        if (i % 3 == 0)
            fill_with_news();
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 32, 32, 32, 1, singles[0], 32,
                    singles[1], 32, 0, singles[2], 32);
        make(DGEMM, &(Call){4, 4, 1, true});
    }
}

int main(int argc, char **argv) {
    static const struct scenario table[] = {{"surprises", surprises},
                                            {"shapes", shapes},
                                            {"rows", rows},
                                            {"sites-and-shapes", sites_and_shapes},
                                            {"workers", workers},
                                            {"latecomer", latecomer},
                                            {"many-sites", many_sites},
                                            {"late-pool", late_pool},
                                            {"triples", triples},
                                            {NULL, NULL}};
    for (size_t i = 0; i < sizeof singles[1] / sizeof *singles[1]; i++)
        singles[1][i] = (float)drand48();
    return run_scenario(table, argc, argv);
}
