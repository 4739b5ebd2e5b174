/* A real gemm that is tiny or skinny, by a kernel that packs next to nothing. */
#include "core/call/region.h"
#include "shim/faster/host_routines.h"

enum {
    THREADED_VOLUME = 1 << 18, /* beyond which a library uses its threads */
    SKINNY_SIDE = 16,
    SHALLOW_DEPTH = 320,
    CACHED_ELEMENTS = 1 << 17,
};

/* The kernel's vectors run down the columns of c, so only a few rows make up for a library's packing
 * of b, and only a few columns for that of a. */
static Speedup skinny_speedup(const Product *product) {
    int64_t m = product->c.rows;
    int64_t n = product->c.columns;
    int64_t k = product->a.columns;
    bool is_in_place = product->a.row_step == 1;
    if (m >= 2 && m <= SKINNY_SIDE && n >= SKINNY_SIDE && k >= 3 && k <= SHALLOW_DEPTH &&
        (m <= SKINNY_SIDE / 2 || k <= SHALLOW_DEPTH / 4)) {
        return m <= SKINNY_SIDE / 2 ? 170 : 130;
    }
    if (m >= 4 && m <= SKINNY_SIDE && n <= SKINNY_SIDE && is_in_place) {
        return 140;
    }
    return n <= 4 && m >= 4 && k >= 4 && m * k <= CACHED_ELEMENTS && is_in_place ? 140 : NO_GAIN;
}

static Speedup plan_kernel(const FasterCall *job) {
    const Weaknesses *weaknesses = &job->library->weaknesses;
    Shape shape = job->call->shape;
    int64_t longest = most((int64_t)shape.m, most((int64_t)shape.n, (int64_t)shape.k));
    if (is_complex(job->call->routine.precision)) {
        return UNSUITED;
    }
    if (longest <= weaknesses->most_tiny_side) {
        return longest >= weaknesses->least_tiny_side ? 130 : NO_GAIN;
    }
    Speedup speedup = weaknesses->is_slow_on_skinny ? skinny_speedup(&job->product) : NO_GAIN;
    return speedup > NO_GAIN &&
                   (job->call->flops <= 2 * (uint64_t)THREADED_VOLUME ||
                    library_threads(job->library) == 1)
               ? speedup
               : NO_GAIN;
}

/* Where c is only written, the routine can still start afresh once the kernel has met a NaN. */
static bool serve_kernel(FasterCall *job) {
    const Product *product = &job->product;
    bool adds = !scalar_is_zero(product->beta, product->c.precision);
    if (!scalars_are_finite(job) ||
        (adds && !(matrix_is_finite(job, product->a) && matrix_is_finite(job, product->b)))) {
        return false;
    }
    return job->library->kernels->multiply(product) || adds;
}

const FasterWay way_kernel = {SERVICE_KERNEL, plan_kernel, serve_kernel,
                              .verify = verify_rounded_product};
