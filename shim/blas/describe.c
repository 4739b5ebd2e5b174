/* Makes a function of each row of the routine table. */
#include "shim/blas/describe.h"

#include "core/call/cost.h"
#include "shim/blas/reader.h"

/* Clearing the whole struct would cost more than all the rest. */
static inline void start_call(Call *call, Routine routine, Dialect dialect) {
    call->routine = routine;
    const uint64_t single_one = 0x3f800000;
    const uint64_t double_one = 0x3ff0000000000000;
    call->alpha =
        (Scalar){{scalar_size(routine.precision) == sizeof(float) ? single_one : double_one}};
    call->beta = (Scalar){{0}};
    call->setting_count = 0;
    call->has_hidden_input = false;
    /* Pivots and `info` of unknown width cannot be copied. */
    call->is_beyond_cache = !is_product(call->routine) && dialect.width == WIDTH_UNKNOWN;
    call->method = METHOD_NONE;
    call->info = NULL;
    call->settled_count = 0;
    call->operand_count = 0;
    call->work_count = 0;
}

static inline Precision precision_of(Holds holds, const Reader *reader) {
    if (holds == HOLDS_ELEMENTS) {
        return reader->precision;
    }
    bool is_wide = holds == HOLDS_INTEGERS ? reader->dialect.width == WIDTH_64
                                           : scalar_size(reader->precision) == sizeof(double);
    return is_wide ? PRECISION_D : PRECISION_S;
}

static inline bool add_operand(Call *call, const Reader *reader, Access access, Region region) {
    Operand *operand = &call->operands[call->operand_count++];
    bool is_valid =
        region_view(region, reader->row_major, precision_of(region.holds, reader), operand);
    if (region.holds == HOLDS_INTEGERS && access & ACCESS_READ) {
        call->has_hidden_input |= reader->dialect.width == WIDTH_UNKNOWN;
    }
    operand->access = access;
    return is_valid;
}

/* A size of -1 asks how much work space is needed, and any other below 1 is invalid. */
static inline void take_work(Call *call, Reader *reader, size_t reported_bytes, bool has_size) {
    if (reader->convention != CONVENTION_LAPACKE) {
        const void *data = take_pointer(reader);
        int64_t size = has_size ? take_integer(reader) : 0;
        reader->is_invalid |= (has_size && size < 1) || (reported_bytes > 0 && !data);
        call->work[call->work_count++] = (WorkSpace){data, size, reported_bytes};
    }
}

static inline void add_setting_if(Call *call, bool used, uint64_t bits) {
    if (used) {
        call->settings[call->setting_count++] = bits;
    }
}

/* The bound until the call has returned. A NaN or a failure can leave any number there, and then
 * what else the call wrote is unknown. */
static inline int64_t size_found(Call *call, const Reader *reader, Array size, int64_t bound) {
    call->settled_count = call->operand_count;
    int64_t found =
        reader->has_returned && size.data ? load_integer(size.data, reader->dialect) : bound;
    call->has_hidden_input |= found < 0 || found > bound;
    return most(0, least(found, bound));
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

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names to declare, and statements */
#define SIDE char side = take_flag(&reader, PARAMETER_SIDE, "LR");
#define UPLO char uplo = take_flag(&reader, PARAMETER_UPLO, "UL");
#define DIAG char diag = take_flag(&reader, PARAMETER_DIAG, "NU");
#define TRANS(name, letters)                                                                       \
    __attribute__((unused)) char name = take_transposition(&reader, letters);
#define SIZE(name) int64_t name = take_integer(&reader);
#define STRIDED(name) Array name = take_strided(&reader);
#define ALPHA call->alpha = take_alpha(&reader, is_complex(reader.precision));
#define REAL_ALPHA call->alpha = take_alpha(&reader, false);
#define BETA call->beta = take_scalar(&reader, is_complex(reader.precision));
#define REAL_BETA call->beta = take_scalar(&reader, false);
#define FLAG(name, letters)                                                                        \
    __attribute__((unused)) char name = take_flag(&reader, PARAMETER_LETTER, letters);
#define ARRAY(name) __attribute__((unused)) Array name = take_array_if(&reader, true);
#define REAL_ONLY_ARRAY(name) Array name = take_array_if(&reader, !is_complex(reader.precision));
#define REAL_IF(used) add_setting_if(call, used, take_real_if(&reader, used));
#define INTEGER_IF(used, name)                                                                     \
    int64_t name = take_integer_if(&reader, used);                                                 \
    add_setting_if(call, used, (uint64_t)(name));
#define WORK take_work(call, &reader, 0, false);
#define BYTES_OF(holds) element_size(precision_of(HOLDS_##holds, &reader))
#define REPORTING_WORK(holds) take_work(call, &reader, BYTES_OF(holds), false);
#define SIZED_WORK(holds) take_work(call, &reader, BYTES_OF(holds), true);
#define HIGH_LEVEL_ARRAY take_array_if(&reader, reader.convention == CONVENTION_LAPACKE);
#define INFO call->info = reader.convention == CONVENTION_FORTRAN ? take_reference(&reader) : NULL;
#define COMPLEX_ONLY(arguments)                                                                    \
    if (is_complex(reader.precision)) {                                                            \
        arguments                                                                                  \
    }

#define REQUIRES(condition)                                                                        \
    if (__builtin_expect(!(condition), false)) {                                                   \
        return false;                                                                              \
    }
#define LET(name, value) int64_t name = (value);
#define READS(region) REQUIRES(add_operand(call, &reader, ACCESS_READ, region))
#define WRITES(region) REQUIRES(add_operand(call, &reader, ACCESS_WRITTEN, region))
#define WRITES_IF(condition, region)                                                               \
    if (condition) {                                                                               \
        WRITES(region)                                                                             \
    }
#define SPOILS(region) REQUIRES(add_operand(call, &reader, ACCESS_WORK, region))
#define SPOILS_IF(condition, region)                                                               \
    if (condition) {                                                                               \
        SPOILS(region)                                                                             \
    }
#define NO_RHS call->operands[call->operand_count++] = (Operand){0};
#define FOUND(name, array, most) LET(name, size_found(call, &reader, array, most))
#define HIDDEN_INPUT_IF(condition) call->has_hidden_input |= (condition);
#define BEYOND_CACHE_IF(condition) call->is_beyond_cache |= (condition);
#define FACTORS(name, cost)                                                                        \
    call->method = METHOD_##name;                                                                  \
    call->factoring_flops = cost_in_flops(cost, reader.precision);
#define ADDS_TO(region)                                                                            \
    REQUIRES(add_operand(                                                                          \
        call, &reader,                                                                             \
        scalar_is_zero(call->beta, reader.precision) ? ACCESS_WRITTEN : ACCESS_UPDATED, region))
#define READS_ON(side, square, other)                                                              \
    READS((side) == 'L' ? (square) : (other)) READS((side) == 'L' ? (other) : (square))

#define SHAPE_OF(m, k, n) ((Shape){(uint64_t)(m), (uint64_t)(k), (uint64_t)(n)})

#define ROUTINE(family, names, traits, arguments, operands, sizes, cost)                           \
    __attribute__((flatten)) static inline bool describe_##family(Reader reader, Call *call) {     \
        start_call(call, (Routine){FAMILY_##family, reader.precision}, reader.dialect);            \
        take_layout(&reader);                                                                      \
        arguments REQUIRES(!reader.is_invalid);                                                    \
        operands return finish_call(call, &reader, SHAPE_OF sizes, cost);                          \
    }
#include "core/call/routines.inc"
#undef ROUTINE
/* NOLINTEND(bugprone-macro-parentheses) */

__attribute__((noinline)) static bool describe_any(Family wanted, Reader reader, Call *call) {
    switch (wanted) {
#define ROUTINE(family, ...)                                                                       \
    case FAMILY_##family:                                                                          \
        return describe_##family(reader, call);
#include "core/call/routines.inc"
    default:
        return false;
    }
}

/* Most calls are of gemm and gemv, and can take nanoseconds. With the convention and precision as
 * constants, hardly a branch is left in their rows. */
static inline bool describe_general(Family family, Convention convention, Precision precision,
                                    Reader reader, Call *call) {
    reader.convention = convention;
    reader.precision = precision;
    return family == FAMILY_GEMM ? describe_GEMM(reader, call) : describe_GEMV(reader, call);
}

static inline bool describe_real_general(Family family, Convention convention, Reader reader,
                                         Call *call) {
    return reader.precision == PRECISION_S
               ? describe_general(family, convention, PRECISION_S, reader, call)
               : describe_general(family, convention, PRECISION_D, reader, call);
}

__attribute__((flatten)) bool describe_call(Spelling spelling, Dialect dialect,
                                            const Arguments *arguments, Call *call) {
    Family family = spelling.family;
    if (!is_general_product(spelling_routine(spelling)) || is_complex(spelling.precision)) {
        return describe_any(family, reader_of(spelling, dialect, arguments), call);
    }
    Reader reader = reader_of(spelling, dialect, arguments);
    return reader.convention == CONVENTION_CBLAS
               ? describe_real_general(family, CONVENTION_CBLAS, reader, call)
               : describe_real_general(family, CONVENTION_FORTRAN, reader, call);
}

bool describe_outcome(Spelling spelling, Dialect dialect, const Arguments *arguments,
                      uintptr_t result, Call *call) {
    const void *info = returns_info(spelling) ? &result : call->info;
    /* Some libraries with wide integers still write or return a narrow one. */
    if (info && load_integer(info, (Dialect){.width = WIDTH_32}) < 0) {
        return false;
    }
    if (call->settled_count == 0) {
        return true;
    }
    Reader reader = reader_of(spelling, dialect, arguments);
    reader.has_returned = true;
    Call finished;
    /* A caller may have passed one variable both as a size and for the result. */
    if (describe_any(spelling.family, reader, &finished) &&
        same_shape(finished.shape, call->shape)) {
        *call = finished;
    }
    return true;
}
