#include "shim/cache/gemm_line.h"

static inline void copy_elements(GemmLine to, GemmLine from, size_t size) {
    for (int64_t i = 0; i < (int64_t)to.length; i++) {
        memcpy((char *)to.start + i * to.step, from.start + i * from.step, size);
    }
}

/* With a constant size, each element is one load and one store. */
static void copy_line(GemmLine to, GemmLine from) {
    size_t size = element_size(to.precision);
    if (line_is_packed(to) && line_is_packed(from)) {
        memcpy((char *)to.start, from.start, to.length * size);
    } else if (size == sizeof(float)) {
        copy_elements(to, from, sizeof(float));
    } else if (size == sizeof(double)) {
        copy_elements(to, from, sizeof(double));
    } else {
        copy_elements(to, from, size);
    }
}

static GemmLine packed_like(GemmLine line, const char *start) {
    return (GemmLine){start, (int64_t)element_size(line.precision), line.length, line.precision};
}

void line_gather(GemmLine line, char *packed) {
    copy_line(packed_like(line, packed), line);
}

void line_scatter(GemmLine line, const char *packed) {
    copy_line(line, packed_like(line, packed));
}

#define DEFINE_SCALE_AND_ADD(name, Real)                                                           \
    static void name(GemmLine line, Scalar scalar, const char *packed) {                           \
        Real beta;                                                                                 \
        memcpy(&beta, scalar.bits, sizeof beta);                                                   \
        uint64_t runs = line_is_packed(line) ? 1 : line.length;                                    \
        uint64_t run = (line.length / runs) << is_complex(line.precision);                         \
        for (uint64_t i = 0; i < runs; i++) {                                                      \
            Real *restrict sums = (void *)(line.start + (int64_t)i * line.step); /* NOLINT */      \
            const Real *restrict terms = (const void *)(packed + i * run * sizeof beta);           \
            _Pragma("omp simd") for (uint64_t j = 0; j < run; j++) {                               \
                sums[j] = beta * sums[j] + terms[j];                                               \
            }                                                                                      \
        }                                                                                          \
    }
DEFINE_SCALE_AND_ADD(scale_and_add_floats, float)
DEFINE_SCALE_AND_ADD(scale_and_add_doubles, double)

void line_scale_and_add(GemmLine line, Scalar beta, const char *packed) {
    bool is_single = scalar_size(line.precision) == sizeof(float);
    (is_single ? scale_and_add_floats : scale_and_add_doubles)(line, beta, packed);
}
