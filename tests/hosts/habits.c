// Long loops of small calls. The scenario "surprises" changes one thing about a call now and then,
// and prints for each caller, routine and label the calls that it made and their sizes.
#include "opscope.h"
#include "scenario.h"

#include <stdbool.h>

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

// Prints the FLOPs of calls whose three sides are anything up to 64.
static void shapes(const char *count) {
    long flops = 0;
    for (int i = 0; i < number(count); i++) {
        int sides[3];
        for (int j = 0; j < 3; j++)
            sides[j] = 1 + (int)(lrand48() % LONGEST);
        singles[0][0] = (float)i;
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, sides[0], sides[1], sides[2], 1,
                    singles[0], LONGEST, singles[1], LONGEST, 0, singles[2], LONGEST);
        flops += 2L * sides[0] * sides[1] * sides[2];
    }
    printf("%ld\n", flops);
}

// Each of 500 labels is a site, with so many small calls. A site with larger repeats comes last.
static void many_sites(const char *calls) {
    for (int site = 0; site < 500; site++) {
        char label[16];
        snprintf(label, sizeof label, "%d", site);
        opscope_label(label);
        for (int i = 0; i < number(calls); i++) {
            fill_with_news();
            make(DGEMM, &(Call){4, 4, 1, true});
        }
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
                                            {"many-sites", many_sites},
                                            {"late-pool", late_pool}, {"triples", triples},
                                            {NULL, NULL}};
    for (size_t i = 0; i < sizeof singles[1] / sizeof *singles[1]; i++)
        singles[1][i] = (float)drand48();
    return run_scenario(table, argc, argv);
}
