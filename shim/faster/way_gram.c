/* A gemm of a matrix with its own transpose, by syrk or herk, which compute half of the result. */
#include "core/call/region.h"
#include "shim/faster/host_routines.h"

enum { LEAST_ORDER = 64, LEAST_ORDER_OF_COPY = 192, LEAST_DEPTH = 96, MIRRORED_COLUMNS = 32 };

static bool is_same_matrix(Matrix a, Matrix b) {
    return a.data == b.data && a.row_step == b.row_step && a.column_step == b.column_step &&
           a.is_conjugated == b.is_conjugated;
}

static Matrix mirror_of(Matrix a, bool is_hermitian) {
    a.is_conjugated ^= is_hermitian;
    return transpose(a);
}

/* As the routine reads `a`: herk conjugates where it transposes, and syrk never. */
static bool is_hermitian(const Product *product) {
    return product->a.is_conjugated != product->b.is_conjugated;
}

/* With another beta, what is added need not be symmetric. */
static Speedup plan_gram(const FasterCall *job) {
    const Product *product = &job->product;
    int64_t order = product->c.rows;
    if (order != product->c.columns || (!job->is_forced && order < LEAST_ORDER) ||
        !scalar_is_zero(product->beta, product->c.precision)) {
        return UNSUITED;
    }
    bool is_transposed = !is_by_columns(product->a);
    if (product->a.is_conjugated != (is_hermitian(product) && is_transposed) ||
        (is_hermitian(product) && product->alpha.bits[1] != 0)) {
        return UNSUITED;
    }
    Matrix mirror = mirror_of(product->a, is_hermitian(product));
    bool is_same = is_same_matrix(mirror, product->b);
    bool gains = product->a.columns >= LEAST_DEPTH && (is_same || order >= LEAST_ORDER_OF_COPY);
    if (!is_same && !((gains || job->is_forced) && matrices_are_equal(mirror, product->b))) {
        return UNSUITED;
    }
    return gains ? 130 : NO_GAIN;
}

static void fill_lower_triangle(Matrix c, bool is_hermitian) {
    for (int64_t first = 0; first < c.columns; first += MIRRORED_COLUMNS) {
        int64_t end = least(c.columns, first + MIRRORED_COLUMNS);
        for (int64_t i = first; i < end; i++) {
            matrix_copy(submatrix(c, i + 1, i, end - i - 1, 1),
                        mirror_of(submatrix(c, i, i + 1, 1, end - i - 1), is_hermitian));
        }
        matrix_copy(submatrix(c, end, first, c.rows - end, end - first),
                    mirror_of(submatrix(c, first, end, end - first, c.rows - end), is_hermitian));
    }
}

/* The diagonal has the square of every element, and so shows any NaN or Inf. */
static bool serve_gram(FasterCall *job) {
    const Product *product = &job->product;
    bool is_plain = is_by_columns(product->a);
    Matrix stored = is_plain ? product->a : transpose(product->a);
    Matrix c = product->c;
    Matrix diagonal = {c.data, 1, c.columns, 1, c.column_step + 1, c.precision, false};
    char trans = is_hermitian(product) ? 'C' : 'T';
    bool is_served = call_routine(job, is_hermitian(product) ? FAMILY_HERK : FAMILY_SYRK,
                                  (const Value[]){{.letter = 'U'},
                                                  {.letter = (char)(is_plain ? 'N' : trans)},
                                                  {.integer = c.rows},
                                                  {.integer = product->a.columns},
                                                  {.scalar = product->alpha},
                                                  MATRIX_VALUES(stored),
                                                  {.scalar = product->beta},
                                                  MATRIX_VALUES(c)}) &&
                     matrix_is_finite(job, diagonal);
    if (is_served) {
        fill_lower_triangle(c, is_hermitian(product));
    }
    return is_served;
}

const FasterWay way_gram = {SERVICE_GRAM, plan_gram, serve_gram, .verify = verify_rounded_product};
