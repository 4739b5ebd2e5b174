/* Compiled once per instruction set, with KERNELS naming the result. */
#include "shim/faster/kernels.h"

#include "core/call/region.h"

#ifdef __AVX2__
#include <immintrin.h>
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif

/* A tile of the result takes 12 of the 16 registers. */
enum { TILE_VECTORS = 2, TILE_COLUMNS = 6, PANEL_VECTORS = 8, PREFETCHED_COLUMNS = 24 };
/* A large factor that is crossed against its grain is read as no more streams than are prefetched.
 */
enum { DEEPEST = 128, MOST_STREAMS = 16, WIDEST = 16 * TILE_COLUMNS };

/* Of a product: from a row of c on, some of its columns, and some of the terms of their sums. */
typedef struct {
    int64_t row, column, columns, first, depth;
} Block;

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

#define REAL float
#define BITS int32_t
#define EXPONENT 0x7f800000
#define FUSED _mm256_fmadd_ps
#define BROADCAST _mm256_set1_ps
#define NAMED(name) name##_of_floats
#include "shim/faster/kernels.inc"

#define REAL double
#define BITS int64_t
#define EXPONENT 0x7ff0000000000000
#define FUSED _mm256_fmadd_pd
#define BROADCAST _mm256_set1_pd
#define NAMED(name) name##_of_doubles
#include "shim/faster/kernels.inc"

const Kernels KERNELS[2] = {
    {multiply_of_floats, multiply_panel_of_floats, are_finite_of_floats, skip_zeros_of_floats},
    {multiply_of_doubles, multiply_panel_of_doubles, are_finite_of_doubles, skip_zeros_of_doubles},
};
