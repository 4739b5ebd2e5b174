#include "core/call/call.h"

#include "core/base/mix.h"

/* One matrix argument: its size as the product uses it, and how it is stored. */
typedef struct {
    const void *data;
    int64_t rows, columns, leading;
    bool transposed;
} Matrix;

/* Larger operands cannot exist, and refusing them keeps all later arithmetic in range. */
static const int64_t MOST_ELEMENTS = (int64_t)1 << 44;

static bool within_memory(int64_t count, int64_t step) {
    int64_t extent;
    return !__builtin_mul_overflow(count, step, &extent) && extent < MOST_ELEMENTS &&
           extent > -MOST_ELEMENTS;
}

/* A column of adjacent elements is read faster as one line. */
static void join_single_elements(Operand *operand) {
    if (operand->length == 1 && operand->stride == 1) {
        operand->length = operand->lines;
        operand->stride = (int64_t)operand->lines;
        operand->lines = 1;
        operand->by_rows = !operand->by_rows;
    }
}

static inline bool view_matrix(Call *call, Role role, Matrix matrix) {
    bool by_rows = (call->flags.layout == 'R') != matrix.transposed;
    int64_t lines = by_rows ? matrix.rows : matrix.columns;
    int64_t length = by_rows ? matrix.columns : matrix.rows;
    if (!matrix.data || lines <= 0 || length <= 0 || matrix.leading < length ||
        !within_memory(lines, matrix.leading)) {
        return false;
    }
    call->operands[role] = (Operand){.data = matrix.data,
                                     .lines = (uint64_t)lines,
                                     .length = (uint64_t)length,
                                     .stride = matrix.leading,
                                     .by_rows = by_rows,
                                     .precision = call->routine.precision};
    join_single_elements(&call->operands[role]);
    return true;
}

static bool view_vector(Call *call, Role role, const void *data, int64_t count, int64_t increment) {
    if (!data || count <= 0 || increment == 0 || !within_memory(count, increment)) {
        return false;
    }
    /* With a negative increment the pointer is the lowest address, that of the last element. */
    int64_t first = increment < 0 ? (1 - count) * increment : 0;
    int64_t size = (int64_t)element_size(call->routine.precision);
    call->operands[role] = (Operand){.data = (const char *)data + first * size,
                                     .lines = (uint64_t)count,
                                     .length = 1,
                                     .stride = increment,
                                     .by_rows = true,
                                     .precision = call->routine.precision};
    join_single_elements(&call->operands[role]);
    return true;
}

static bool keep_triangle(Call *call, Role role, Fill fill) {
    bool from_diagonal = (call->flags.uplo == 'U') == (call->flags.layout == 'R');
    call->operands[role].part = from_diagonal ? PART_FROM_DIAGONAL : PART_UP_TO_DIAGONAL;
    call->operands[role].fill = fill;
    return call->flags.uplo == 'U' || call->flags.uplo == 'L';
}

/* Checks a transposition, and drops conjugation where it has no effect. */
static inline bool settle_transposition(const Arguments *arguments, char *flag) {
    bool conjugates = *flag == 'C' || (*flag == 'R' && arguments->allows_conjugate_only);
    if (conjugates && !is_complex(arguments->routine.precision)) {
        *flag = *flag == 'C' ? 'T' : 'N';
    }
    return conjugates || *flag == 'N' || *flag == 'T';
}

static bool transposes(char flag) {
    return flag == 'T' || flag == 'C';
}

static Fill mirror_fill(Family family) {
    bool hermitian = family == FAMILY_HEMM || family == FAMILY_HERK || family == FAMILY_HER2K;
    return hermitian ? FILL_HERMITIAN : FILL_SYMMETRIC;
}

/* A complex multiplication is 6 FLOPs and a complex addition 2. */
static void count_flops(Call *call, uint64_t multiplications, uint64_t additions) {
    call->flops = is_complex(call->routine.precision) ? 6 * multiplications + 2 * additions
                                                      : multiplications + additions;
}

static void count_full_product(Call *call) {
    uint64_t terms = call->shape.m * call->shape.k * call->shape.n;
    count_flops(call, terms, terms);
}

static bool describe_gemm(const Arguments *in, Call *call) {
    Flags *flags = &call->flags;
    call->shape = (Shape){(uint64_t)in->m, (uint64_t)in->k, (uint64_t)in->n};
    count_full_product(call);
    return settle_transposition(in, &flags->trans_a) && settle_transposition(in, &flags->trans_b) &&
           view_matrix(call, ROLE_LHS,
                       (Matrix){in->a, in->m, in->k, in->lda, transposes(flags->trans_a)}) &&
           view_matrix(call, ROLE_RHS,
                       (Matrix){in->b, in->k, in->n, in->ldb, transposes(flags->trans_b)}) &&
           view_matrix(call, ROLE_OUT, (Matrix){in->c, in->m, in->n, in->ldc, false});
}

static bool describe_gemv(const Arguments *in, Call *call) {
    bool transposed = transposes(call->flags.trans_a);
    int64_t m = transposed ? in->n : in->m;
    int64_t k = transposed ? in->m : in->n;
    call->shape = (Shape){(uint64_t)m, (uint64_t)k, 1};
    count_full_product(call);
    return settle_transposition(in, &call->flags.trans_a) &&
           view_matrix(call, ROLE_LHS, (Matrix){in->a, m, k, in->lda, transposed}) &&
           view_vector(call, ROLE_RHS, in->b, k, in->ldb) &&
           view_vector(call, ROLE_OUT, in->c, m, in->ldc);
}

/* A square A of which one triangle is stored, on either side of an m by n matrix B. */
static bool view_sided(const Arguments *in, Call *call, Fill fill) {
    bool left = call->flags.side == 'L';
    Role square = left ? ROLE_LHS : ROLE_RHS;
    int64_t k = left ? in->m : in->n;
    call->shape = (Shape){(uint64_t)in->m, (uint64_t)k, (uint64_t)in->n};
    return (left || call->flags.side == 'R') &&
           view_matrix(call, square,
                       (Matrix){in->a, k, k, in->lda, transposes(call->flags.trans_a)}) &&
           keep_triangle(call, square, fill) &&
           view_matrix(call, other_factor(square), (Matrix){in->b, in->m, in->n, in->ldb, false});
}

static bool describe_symmetric(const Arguments *in, Call *call) {
    if (!view_sided(in, call, mirror_fill(in->routine.family))) {
        return false;
    }
    count_full_product(call);
    return view_matrix(call, ROLE_OUT, (Matrix){in->c, in->m, in->n, in->ldc, false});
}

static bool describe_triangular(const Arguments *in, Call *call) {
    char diag = call->flags.diag;
    if ((diag != 'U' && diag != 'N') || !settle_transposition(in, &call->flags.trans_a) ||
        !view_sided(in, call, diag == 'U' ? FILL_UNIT : FILL_ZERO)) {
        return false;
    }
    uint64_t results = call->shape.m * call->shape.n;
    count_flops(call, results * (call->shape.k + 1) / 2, results * (call->shape.k - 1) / 2);
    call->overwrites_out = true;
    return view_matrix(call, ROLE_OUT, (Matrix){in->b, in->m, in->n, in->ldb, false});
}

/* A times the transpose of `second`, into one triangle of C. */
static bool view_rank_update(const Arguments *in, Call *call, const void *second, int64_t leading) {
    Fill fill = mirror_fill(in->routine.family);
    char *trans = &call->flags.trans_a;
    call->shape = (Shape){(uint64_t)in->n, (uint64_t)in->k, (uint64_t)in->n};
    return *trans != 'R' && settle_transposition(in, trans) &&
           (*trans == 'N' || *trans == (fill == FILL_HERMITIAN ? 'C' : 'T')) &&
           view_matrix(call, ROLE_LHS, (Matrix){in->a, in->n, in->k, in->lda, *trans != 'N'}) &&
           view_matrix(call, ROLE_RHS, (Matrix){second, in->k, in->n, leading, *trans == 'N'}) &&
           view_matrix(call, ROLE_OUT, (Matrix){in->c, in->n, in->n, in->ldc, false}) &&
           keep_triangle(call, ROLE_OUT, fill);
}

static bool describe_rank_k(const Arguments *in, Call *call) {
    uint64_t terms = (uint64_t)in->k * (uint64_t)in->n * ((uint64_t)in->n + 1) / 2;
    count_flops(call, terms, terms);
    return view_rank_update(in, call, in->a, in->lda);
}

static bool describe_rank_2k(const Arguments *in, Call *call) {
    uint64_t terms = (uint64_t)in->k * (uint64_t)in->n * (uint64_t)in->n;
    count_flops(call, terms, terms + (uint64_t)in->n);
    return view_rank_update(in, call, in->b, in->ldb);
}

static bool (*const describers[FAMILY_COUNT])(const Arguments *, Call *) = {
    [FAMILY_GEMM] = describe_gemm,       [FAMILY_GEMV] = describe_gemv,
    [FAMILY_SYMM] = describe_symmetric,  [FAMILY_HEMM] = describe_symmetric,
    [FAMILY_SYRK] = describe_rank_k,     [FAMILY_HERK] = describe_rank_k,
    [FAMILY_SYR2K] = describe_rank_2k,   [FAMILY_HER2K] = describe_rank_2k,
    [FAMILY_TRMM] = describe_triangular, [FAMILY_TRSM] = describe_triangular,
};

bool call_describe(const Arguments *arguments, Call *call) {
    Precision precision = arguments->routine.precision;
    call->routine = arguments->routine;
    call->flags = arguments->flags;
    call->alpha[0] = arguments->alpha[0];
    call->alpha[1] = arguments->alpha[1];
    call->overwrites_out = arguments->beta_is_zero;
    bool scaled_away =
        scalar_is_zero(call->alpha[0], precision) && scalar_is_zero(call->alpha[1], precision);
    if (!scaled_away && (call->flags.layout == 'R' || call->flags.layout == 'C') &&
        describers[call->routine.family](arguments, call)) {
        return true;
    }
    call->shape = (Shape){0};
    call->flops = 0;
    return false;
}

uint64_t call_variant(const Call *call) {
    uint64_t flags = 0;
    memcpy(&flags, &call->flags, sizeof call->flags);
    return mix(mix(flags << 8 | routine_number(call->routine), call->alpha[0]), call->alpha[1]);
}

void call_add_flags(const Call *call, Text *text) {
    const Flags *flags = &call->flags;
    text_add(text, flags->layout == 'R' ? "row " : "col ");
    const char letters[] = {flags->side, flags->uplo, flags->trans_a, flags->trans_b, flags->diag};
    for (size_t i = 0; i < sizeof letters; i++) {
        text_append(text, (Span){&letters[i], letters[i] != 0});
    }
    bool single = scalar_size(call->routine.precision) == sizeof(float);
    double real = load_scalar((const char *)&call->alpha[0], call->routine.precision);
    double imaginary = load_scalar((const char *)&call->alpha[1], call->routine.precision);
    if (real != 1 || imaginary != 0) {
        text_add(text, " alpha=");
        text_add_real(text, real, single ? 9 : 17);
    }
    if (imaginary != 0) {
        text_add(text, imaginary > 0 ? "+" : "");
        text_add_real(text, imaginary, single ? 9 : 17);
        text_add(text, "i");
    }
}
