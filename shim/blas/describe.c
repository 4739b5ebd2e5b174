/* Makes a function of each row of the routine table. */
#include "shim/blas/describe.h"

#include "core/call/cost.h"
#include "shim/blas/reader.h"

static inline bool add_operand(Call *call, Access access, Region region) {
    Operand *operand = &call->operands[call->operand_count++];
    bool is_valid =
        region_view(region, call->flags.layout == 'R', call->routine.precision, operand);
    operand->access = access;
    return is_valid;
}

static inline void take_alpha(Reader *reader, bool complex) {
    reader->call->alpha = take_scalar(reader, complex);
    reader->is_invalid |= scalar_is_zero(reader->call->alpha, reader->precision);
}

#define SIDE char side = take_flag(&reader, CBLAS_SIDE, "LR");
#define UPLO char uplo = take_flag(&reader, CBLAS_UPLO, "UL");
#define DIAG char diag = take_flag(&reader, CBLAS_DIAG, "NU");
#define TRANS(name, letters) char name = take_transposition(&reader, letters);
#define SIZE(name) int64_t name = take_integer(&reader);
#define STRIDED(name) Array name = take_strided(&reader);
#define ALPHA take_alpha(&reader, is_complex(reader.precision));
#define REAL_ALPHA take_alpha(&reader, false);
#define BETA call->beta = take_scalar(&reader, is_complex(reader.precision));
#define REAL_BETA call->beta = take_scalar(&reader, false);

#define REQUIRES(condition)                                                                        \
    if (!(condition)) {                                                                            \
        return false;                                                                              \
    }
#define LET(name, value) int64_t name = (value);
#define READS(region) REQUIRES(add_operand(call, ACCESS_READ, region))
#define WRITES(region) REQUIRES(add_operand(call, ACCESS_WRITTEN, region))
#define UPDATES(region) REQUIRES(add_operand(call, ACCESS_UPDATED, region))
#define ADDS_TO(region)                                                                            \
    REQUIRES(add_operand(                                                                          \
        call, scalar_is_zero(call->beta, reader.precision) ? ACCESS_WRITTEN : ACCESS_UPDATED,      \
        region))
#define READS_ON(side, square, other)                                                              \
    READS((side) == 'L' ? (square) : (other)) READS((side) == 'L' ? (other) : (square))

#define SHAPE_OF(m, k, n) ((Shape){(uint64_t)(m), (uint64_t)(k), (uint64_t)(n)})

/* A product can take nanoseconds, so its helpers are all inlined. */
#define INLINING_BLAS __attribute__((flatten, noinline))

#define ROUTINE(family, names, origin, argument_list, operands, sizes, cost)                       \
    INLINING_##origin static bool describe_##family(Spelling spelling, Dialect dialect,            \
                                                    const Arguments *arguments, Call *call) {      \
        Reader reader = reader_start(spelling, dialect, arguments, call);                          \
        argument_list REQUIRES(!reader.is_invalid) operands call->shape = SHAPE_OF sizes;          \
        call->flops = cost_in_flops(cost, reader.precision);                                       \
        return call->flops > 0;                                                                    \
    }
#include "core/call/routines.inc"
#undef ROUTINE

bool describe_call(Spelling spelling, Dialect dialect, const Arguments *arguments, Call *call) {
    switch (spelling.family) {
#define ROUTINE(family, ...)                                                                       \
    case FAMILY_##family:                                                                          \
        return describe_##family(spelling, dialect, arguments, call);
#include "core/call/routines.inc"
    default:
        return false;
    }
}
