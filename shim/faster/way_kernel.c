/* A real gemm that is tiny or skinny, by a kernel that packs next to nothing. */
#include "core/call/region.h"
#include "shim/faster/host_routines.h"

enum {
    THREADED_VOLUME = 1 << 18, /* beyond which a library uses its threads */
    SKINNY_SIDE = 16,
    LONG_SIDE = 128,
    SHALLOW_DEPTH = 320,
    CACHED_ELEMENTS = 1 << 16,
    DOUBLE_LANES = 4,
    UNDONE_BYTES = 16 << 10,
};

/* The kernel's vectors run down the columns of c, so only a few rows make up for a library's
 * packing of b. A large b that lies across is taken in shallow slices, each of which reads and
 * writes c. */
static Speedup few_rows_speedup(const Product *product) {
    int64_t m = product->c.rows;
    int64_t k = product->a.columns;
    bool is_single = product->c.precision == PRECISION_S;
    bool is_whole = m % DOUBLE_LANES == 0;
    bool is_sliced = product->b.row_step != 1 && matrix_bytes(product->b) > KERNEL_CACHED_BYTES;
    if (k < 3 || k > SHALLOW_DEPTH || m < (is_single ? 5 : 2) ||
        (is_sliced && (is_single || !is_whole || adds_to_result(product)))) {
        return NO_GAIN;
    }
    if (m > 2 * DOUBLE_LANES) {
        return k <= SHALLOW_DEPTH / 4 && !is_sliced && !adds_to_result(product) ? 120 : NO_GAIN;
    }
    if (adds_to_result(product)) {
        return m >= 3 && k >= (is_whole ? 8 : 24) ? 125 : NO_GAIN;
    }
    return is_single ? 120 : 160;
}

static Speedup skinny_speedup(const Product *product) {
    int64_t m = product->c.rows;
    int64_t n = product->c.columns;
    int64_t k = product->a.columns;
    if (m <= SKINNY_SIDE && n >= LONG_SIDE) {
        return few_rows_speedup(product);
    }
    if (m < 4 || product->a.row_step != 1) {
        return NO_GAIN;
    }
    if (m <= SKINNY_SIDE) {
        return n <= SKINNY_SIDE ? 125 : NO_GAIN;
    }
    return n <= 4 && k >= SKINNY_SIDE && m * k <= CACHED_ELEMENTS ? 130 : NO_GAIN;
}

static Speedup plan_kernel(const FasterCall *job) {
    const Weaknesses *weaknesses = &job->library->weaknesses;
    Shape shape = job->call->shape;
    int64_t longest = most((int64_t)shape.m, most((int64_t)shape.n, (int64_t)shape.k));
    if (is_complex(job->call->routine.precision)) {
        return UNSUITED;
    }
    if (is_awkward(&job->product)) {
        return NO_GAIN;
    }
    if (longest <= weaknesses->most_tiny_side) {
        return is_tiny(weaknesses, longest) &&
                       (longest < SKINNY_SIDE || !adds_to_result(&job->product))
                   ? 125
                   : NO_GAIN;
    }
    Speedup speedup = weaknesses->is_slow_on_skinny ? skinny_speedup(&job->product) : NO_GAIN;
    return speedup > NO_GAIN && (job->call->flops <= 2 * (uint64_t)THREADED_VOLUME ||
                                 library_threads(job->library) == 1)
               ? speedup
               : NO_GAIN;
}

__attribute__((noinline)) static bool multiply_or_undo(FasterCall *job) {
    _Alignas(64) char bytes[UNDONE_BYTES];
    job->product.saved = bytes;
    bool is_finite = job->library->kernels->multiply(&job->product);
    job->product.saved = NULL;
    if (!is_finite) {
        Matrix before = job->product.c;
        before.data = bytes;
        matrix_copy(job->product.c, before);
    }
    return is_finite;
}

/* The kernel meets a NaN only when it has written some of c, and the routine must start afresh. So
 * a c that is added to is saved on the way, or if it is large, the factors are checked first. */
static bool serve_kernel(FasterCall *job) {
    const Product *product = &job->product;
    if (!scalars_are_finite(job)) {
        return false;
    }
    if (!adds_to_result(product)) {
        return job->library->kernels->multiply(product);
    }
    if (element_at(product->c, product->c.rows, product->c.columns - 1) - product->c.data <=
        UNDONE_BYTES) {
        return multiply_or_undo(job);
    }
    bool is_finite = matrix_is_finite(job, product->a) && matrix_is_finite(job, product->b);
    if (is_finite) {
        job->library->kernels->multiply(product);
    }
    return is_finite;
}

const FasterWay way_kernel = {SERVICE_KERNEL, plan_kernel, serve_kernel,
                              .verify = verify_rounded_product};
