#include "shim/faster/tiny_products.h"

#include "shim/blas/reader.h"

/* Up to here, no other way than the kernel is for any call. */
enum { MOST_SIDE = 15 };

/* False for a leading dimension that is invalid. */
static inline bool take_matrix(Reader *reader, bool is_transposed, Matrix *matrix,
                               const char **end) {
    Array array = take_strided(reader);
    bool by_rows = reader->row_major != is_transposed;
    int64_t length = by_rows ? matrix->columns : matrix->rows;
    int64_t lines = by_rows ? matrix->rows : matrix->columns;
    matrix->data = (char *)array.data;
    matrix->row_step = by_rows ? array.step : 1;
    matrix->column_step = by_rows ? 1 : array.step;
    matrix->precision = reader->precision;
    matrix->is_conjugated = false;
    bool is_valid = array.data && array.step >= length && array.step <= INT32_MAX;
    *end = is_valid ? matrix->data + ((lines - 1) * array.step + length) *
                                         (int64_t)scalar_size(reader->precision)
                    : NULL;
    return is_valid;
}

/* A product by rows is read as that of the transposes, in the other order, by columns. */
static inline __attribute__((always_inline)) TinyOutcome try_as(Reader reader,
                                                                FasterLibrary *library) {
    take_layout(&reader);
    bool transposes_a = take_transposition(&reader, "NT") == 'T';
    bool transposes_b = take_transposition(&reader, "NT") == 'T';
    int64_t m = take_integer(&reader);
    int64_t n = take_integer(&reader);
    int64_t k = take_integer(&reader);
    int64_t longest = most(m, most(n, k));
    if (longest > MOST_SIDE || least(m, least(n, k)) < 1) {
        return TINY_UNDECIDED;
    }
    if (!is_tiny(&library->weaknesses, longest)) {
        return TINY_FOR_ROUTINE;
    }
    FasterCall job;
    Product *product = &job.product;
    bool is_flipped = reader.row_major;
    Matrix *a = is_flipped ? &product->b : &product->a;
    Matrix *b = is_flipped ? &product->a : &product->b;
    a->rows = is_flipped ? k : m;
    a->columns = is_flipped ? m : k;
    b->rows = is_flipped ? n : k;
    b->columns = is_flipped ? k : n;
    product->c.rows = is_flipped ? n : m;
    product->c.columns = is_flipped ? m : n;
    reader.row_major = false;
    product->saved = NULL;
    const char *ends[3];
    product->alpha = take_scalar(&reader, false);
    bool is_valid = take_matrix(&reader, transposes_a, a, &ends[0]);
    is_valid &= take_matrix(&reader, transposes_b, b, &ends[1]);
    product->beta = take_scalar(&reader, false);
    is_valid &= take_matrix(&reader, false, &product->c, &ends[2]);
    const char *c = product->c.data;
    if (!is_valid || reader.is_invalid || scalar_is_zero(product->alpha, reader.precision) ||
        (c < ends[0] && a->data < ends[2]) || (c < ends[1] && b->data < ends[2])) {
        return TINY_UNDECIDED;
    }
    job.library = library;
    return !is_awkward(product) && way_kernel.serve(&job) ? TINY_SERVED : TINY_FOR_ROUTINE;
}

__attribute__((flatten)) TinyOutcome try_tiny_product(FasterLibrary *library, Dialect dialect,
                                                      const Arguments *arguments) {
    Reader reader = reader_of(library->siblings.spelling, dialect, arguments);
    if (is_complex(reader.precision)) {
        return TINY_UNDECIDED;
    }
    if (reader.convention == CONVENTION_CBLAS) {
        reader.convention = CONVENTION_CBLAS;
        return try_as(reader, library);
    }
    reader.convention = CONVENTION_FORTRAN;
    return try_as(reader, library);
}
