/* Makes a function of each row of the routine table. */
#include "shim/blas/describe.h"

#include "core/call/cost.h"
#include "shim/blas/reader.h"

/* Clearing the whole struct would cost more than all the rest. */
static inline void start_call(Call *call, Spelling spelling) {
    call->routine = spelling_routine(spelling);
    call->beta = (Scalar){{0}};
    call->operand_count = 0;
}

static inline bool add_operand(Call *call, const Reader *reader, Access access, Region region) {
    Operand *operand = &call->operands[call->operand_count++];
    bool is_valid = region_view(region, reader->row_major, reader->precision, operand);
    operand->access = access;
    return is_valid;
}

static inline Scalar take_alpha(Reader *reader, bool complex) {
    Scalar alpha = take_scalar(reader, complex);
    reader->is_invalid |= scalar_is_zero(alpha, reader->precision);
    return alpha;
}

static inline bool finish_call(Call *call, const Reader *reader, Shape shape, Cost cost) {
    memcpy(&call->flags, &reader->flags, sizeof call->flags);
    call->shape = shape;
    call->flops = cost_in_flops(cost, reader->precision);
    return call->flops > 0;
}

#define SIDE char side = take_flag(&reader, CBLAS_SIDE, "LR");
#define UPLO char uplo = take_flag(&reader, CBLAS_UPLO, "UL");
#define DIAG char diag = take_flag(&reader, CBLAS_DIAG, "NU");
#define TRANS(name, letters) char name = take_transposition(&reader, letters);
#define SIZE(name) int64_t name = take_integer(&reader);
#define STRIDED(name) Array name = take_strided(&reader);
#define ALPHA call->alpha = take_alpha(&reader, is_complex(reader.precision));
#define REAL_ALPHA call->alpha = take_alpha(&reader, false);
#define BETA call->beta = take_scalar(&reader, is_complex(reader.precision));
#define REAL_BETA call->beta = take_scalar(&reader, false);

#define REQUIRES(condition)                                                                        \
    if (__builtin_expect(!(condition), false)) {                                                   \
        return false;                                                                              \
    }
#define LET(name, value) int64_t name = (value);
#define READS(region) REQUIRES(add_operand(call, &reader, ACCESS_READ, region))
#define WRITES(region) REQUIRES(add_operand(call, &reader, ACCESS_WRITTEN, region))
#define UPDATES(region) REQUIRES(add_operand(call, &reader, ACCESS_UPDATED, region))
#define ADDS_TO(region)                                                                            \
    REQUIRES(add_operand(                                                                          \
        call, &reader,                                                                             \
        scalar_is_zero(call->beta, reader.precision) ? ACCESS_WRITTEN : ACCESS_UPDATED, region))
#define READS_ON(side, square, other)                                                              \
    READS((side) == 'L' ? (square) : (other)) READS((side) == 'L' ? (other) : (square))

#define SHAPE_OF(m, k, n) ((Shape){(uint64_t)(m), (uint64_t)(k), (uint64_t)(n)})

#define ROUTINE(family, names, origin, argument_list, operands, sizes, cost)                       \
    static inline bool describe_##family(Spelling spelling, Dialect dialect,                       \
                                         const Arguments *arguments, Call *call) {                 \
        Reader reader = reader_start(spelling, dialect, arguments);                                \
        start_call(call, spelling);                                                                \
        argument_list REQUIRES(!reader.is_invalid);                                                \
        operands return finish_call(call, &reader, SHAPE_OF sizes, cost);                          \
    }
#include "core/call/routines.inc"
#undef ROUTINE

/* Most calls are of gemm and gemv, and can take nanoseconds. With the convention and precision as
 * constants, hardly a branch is left in their rows. */
static inline bool describe_general(Spelling spelling, Convention convention, Precision precision,
                                    Dialect dialect, const Arguments *arguments, Call *call) {
    spelling.convention = convention;
    spelling.precision = precision;
    return spelling.family == FAMILY_GEMM ? describe_GEMM(spelling, dialect, arguments, call)
                                          : describe_GEMV(spelling, dialect, arguments, call);
}

__attribute__((flatten)) static bool describe_real_general(Spelling spelling, Dialect dialect,
                                                           const Arguments *arguments, Call *call) {
    if (spelling.convention == CONVENTION_CBLAS) {
        return spelling.precision == PRECISION_S
                   ? describe_general(spelling, CONVENTION_CBLAS, PRECISION_S, dialect, arguments,
                                      call)
                   : describe_general(spelling, CONVENTION_CBLAS, PRECISION_D, dialect, arguments,
                                      call);
    }
    return spelling.precision == PRECISION_S
               ? describe_general(spelling, CONVENTION_FORTRAN, PRECISION_S, dialect, arguments,
                                  call)
               : describe_general(spelling, CONVENTION_FORTRAN, PRECISION_D, dialect, arguments,
                                  call);
}

bool describe_call(Spelling spelling, Dialect dialect, const Arguments *arguments, Call *call) {
    if (is_general_product(spelling_routine(spelling)) && !is_complex(spelling.precision)) {
        return describe_real_general(spelling, dialect, arguments, call);
    }
    switch (spelling.family) {
#define ROUTINE(family, ...)                                                                       \
    case FAMILY_##family:                                                                          \
        return describe_##family(spelling, dialect, arguments, call);
#include "core/call/routines.inc"
    default:
        return false;
    }
}
