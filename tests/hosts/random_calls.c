// random_calls SEED STEPS: a random sequence of calls on a few matrices, with one-bit edits, shared
// memory, and changing thread counts and rounding modes. After each call it prints a digest of all
// the memory, the floating-point flags, errno and info.

#include <cblas.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void dgesv_(const int *, const int *, double *, const int *, int *, double *, const int *, int *);
void dposv_(const char *, const int *, const int *, double *, const int *, double *, const int *,
            int *, size_t);
void dgetrf_(const int *, const int *, double *, const int *, int *, int *);
void dgecon_(const char *, const int *, const double *, const int *, const double *, double *,
             double *, int *, int *, size_t);
void dgeqrf_(const int *, const int *, double *, const int *, double *, double *, const int *,
             int *);
void dsyevd_(const char *, const char *, const int *, double *, const int *, double *, double *,
             const int *, int *, const int *, int *, size_t, size_t);

// From about this order on, OpenBLAS's bits depend on its threads.
enum { LARGEST = 136, STRIDE = 2 * LARGEST, AREA = STRIDE * LARGEST + 8, MATRICES = 3 };

static struct {
    double a[AREA], b[AREA], c[AREA], values[LARGEST];
    int pivots[LARGEST], info;
} seen;
static double work[8 * AREA], matrices[MATRICES][AREA];
static int integer_work[AREA];
static uint64_t state;

static unsigned pick(unsigned count) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % count;
}

// Mostly the first choice, so that calls repeat.
static unsigned seldom(unsigned count) {
    return pick(6) == 0 ? pick(count) : 0;
}

static void flip_bit(double *value) {
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    bits ^= (uint64_t)1 << (pick(2) ? 0 : 40);
    memcpy(value, &bits, sizeof bits);
}

static void fill(double *array, int shift, int order, int stride) {
    static const double oddities[] = {INFINITY, 1e200, 1e-200, 0};
    memcpy(array, matrices[seldom(MATRICES)], sizeof *matrices);
    double *matrix = array + shift;
    for (int i = 0; i < order; i++)
        matrix[i * stride + i] += order;
    unsigned edit = seldom(4);
    if (edit == 1 || edit == 2)
        flip_bit(&matrix[pick(2) * (unsigned)stride + pick(3)]);
    if (edit == 3)
        matrix[1] = matrix[stride] = matrix[0] = oddities[pick(4)];
}

static void product(int n, double *a, int stride) {
    static const double betas[] = {0, 1, -0.5};
    enum CBLAS_TRANSPOSE trans = seldom(2) ? CblasTrans : CblasNoTrans;
    unsigned sharing = seldom(3);
    // Blocks of one array, or one factor twice.
    double *out = sharing == 1 && stride >= 2 * n ? a + n : seen.c;
    cblas_dgemm(seldom(2) ? CblasRowMajor : CblasColMajor, trans, CblasNoTrans, n, n, n,
                seldom(2) ? 3 : 1, a, stride, sharing == 2 ? a : seen.b, stride, betas[seldom(3)],
                out, stride);
}

static void call(unsigned routine, int n, double *a, int stride) {
    const int count = 1 + (int)seldom(3);
    const int room = seldom(2) ? n : 8 * AREA;
    const int integers = AREA;
    const int whole_room = 8 * AREA;
    const char *uplo = seldom(2) ? "U" : "L";
    const double norm = n;
    if ((routine == 3 || routine == 4) && pick(2))
        seen.b[0] = pick(1000);
    if ((routine == 3 || routine == 4) && pick(12) == 0)
        memset(seen.b, 0, sizeof seen.b);
    switch (routine) {
    case 0:
        product(n, a, stride);
        break;
    case 1:
        cblas_dsyrk(CblasColMajor, *uplo == 'U' ? CblasUpper : CblasLower, CblasNoTrans, n, n, 1, a,
                    stride, seldom(2), seen.c, stride);
        break;
    case 2:
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans,
                    seldom(2) ? CblasUnit : CblasNonUnit, n, n, 1, a, stride, seen.b, stride);
        break;
    case 3:
        dgesv_(&n, &count, a, &stride, seen.pivots, seen.b, &stride, &seen.info);
        break;
    case 4:
        dposv_(uplo, &n, &count, a, &stride, seen.b, &stride, &seen.info, 1);
        break;
    case 5:
        dgetrf_(&n, &n, a, &stride, seen.pivots, &seen.info);
        dgecon_("1", &n, a, &stride, &norm, seen.values, work + seldom(8), integer_work, &seen.info,
                1);
        break;
    case 6:
        dgeqrf_(&n, &n, a, &stride, seen.values, work, &room, &seen.info);
        seen.c[0] = work[0];
        break;
    default:
        a[0] = isinf(a[0]) ? 1 : a[0];
        a[1] = a[stride] = isinf(a[1]) ? 1 : a[1];
        dsyevd_(seldom(2) ? "N" : "V", uplo, &n, a, &stride, seen.values, work, &whole_room,
                integer_work, &integers, &seen.info, 1, 1);
        seen.c[0] = work[0] + integer_work[0];
    }
}

static uint64_t digest(void) {
    uint64_t sum = 0;
    for (size_t at = 0; at + sizeof sum <= sizeof seen; at += sizeof sum) {
        uint64_t word;
        memcpy(&word, (const char *)&seen + at, sizeof word);
        sum = ((sum ^ word) * 0x9e3779b97f4a7c15U) ^ sum >> 29;
    }
    return sum;
}

int main(int argc, char **argv) {
    static const int orders[] = {LARGEST, 20, 5};
    static const int modes[] = {FE_TONEAREST, FE_UPWARD};
    if (argc < 3)
        return 2;
    void (*set_threads)(int) = (void (*)(int))dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    state = strtoull(argv[1], NULL, 10);
    for (int matrix = 0; matrix < MATRICES; matrix++)
        for (int i = 0; i < AREA; i++)
            matrices[matrix][i] = pick(1 << 30) / 1e9 - 0.5;
    for (long step = strtol(argv[2], NULL, 10); step > 0; step--) {
        int n = orders[pick(3)];
        int stride = seldom(2) ? STRIDE : n;
        int shift = (int)seldom(4);
        unsigned routine = pick(8);
        fill(seen.a, shift, n, stride);
        fill(seen.b, 0, n, stride);
        fill(seen.c, 0, n, stride);
        memset(seen.values, (int)pick(100), sizeof seen.values);
        memset(seen.pivots, (int)pick(100), sizeof seen.pivots);
        work[0] = integer_work[0] = seen.info = (int)pick(100);
        int threads = 1 + (int)pick(2);
        if (set_threads)
            set_threads(threads);
        // OpenBLAS's other threads keep the mode that they started with.
        fesetround(modes[threads == 1 ? seldom(2) : 0]);
        feclearexcept(FE_ALL_EXCEPT);
        feraiseexcept(seldom(2) ? FE_UNDERFLOW : 0);
        errno = EILSEQ;
        call(routine, n, seen.a + shift, stride);
        int kept_errno = errno != EDOM && errno != ERANGE && errno != 0;
        int flags = fetestexcept(FE_ALL_EXCEPT);
        fesetround(FE_TONEAREST);
        printf("%u %d: %016lx %x %d %d\n", routine, n, digest(), flags, kept_errno, seen.info);
    }
    return 0;
}
