/* A gemm with a result of one row or column, by gemv, which does not pack its matrix. */
#include "core/cache/payoff.h"
#include "shim/faster/host_routines.h"

#include <stdlib.h>

enum { LEAST_ELEMENTS = 256, STACKED_BYTES = 2048 };

static Product as_matrix_by_column(Product product) {
    return product.c.columns == 1 ? product : transposed_product(&product);
}

/* gemv conjugates only a matrix that it also transposes. */
static Speedup plan_vector(const FasterCall *job) {
    if (job->product.c.rows > 1 && job->product.c.columns > 1) {
        return UNSUITED;
    }
    Product product = as_matrix_by_column(job->product);
    if (product.b.is_conjugated ||
        (product.a.is_conjugated && !is_by_columns(transpose(product.a)))) {
        return UNSUITED;
    }
    /* Smaller calls are not even looked at, unless the kernel may serve them. */
    int64_t least_elements =
        serves_small_products(job->library) ? LEAST_ELEMENTS : SMALL_PRODUCT + 1;
    bool gains = job->library->weaknesses.is_slow_on_vectors && product.a.columns > 1 &&
                 product.a.rows * product.a.columns >= least_elements;
    return gains ? 150 : NO_GAIN;
}

static bool multiply(const FasterCall *job, Product product, Matrix y) {
    bool is_plain = is_by_columns(product.a) && !product.a.is_conjugated;
    Matrix stored = is_plain ? product.a : transpose(product.a);
    char trans = product.a.is_conjugated ? 'C' : 'T';
    return call_routine(job, FAMILY_GEMV,
                        (const Value[]){{.letter = (char)(is_plain ? 'N' : trans)},
                                        {.integer = stored.rows},
                                        {.integer = stored.columns},
                                        {.scalar = product.alpha},
                                        MATRIX_VALUES(stored),
                                        {.array = product.b.data},
                                        {.integer = product.b.row_step},
                                        {.scalar = product.beta},
                                        {.array = y.data},
                                        {.integer = 1}});
}

/* The result goes to a copy first, since only it shows a NaN in the matrix at no cost. */
static bool serve_vector(FasterCall *job) {
    Product product = as_matrix_by_column(job->product);
    _Alignas(64) char stacked[STACKED_BYTES];
    Matrix y = matrix_at(stacked, product.c.rows, 1, product.c.precision);
    y = matrix_bytes(y) <= sizeof stacked ? y : matrix_new(y.rows, 1, y.precision);
    if (!y.data) {
        return false;
    }
    if (scalar_is_zero(product.beta, y.precision)) {
        matrix_clear(y);
    } else {
        matrix_copy(y, product.c);
    }
    bool is_served = multiply(job, product, y) && matrix_is_finite(job, y);
    if (is_served) {
        matrix_copy(product.c, y);
    }
    if (y.data != stacked) {
        free(y.data);
    }
    return is_served;
}

const FasterWay way_vector = {SERVICE_VECTOR, plan_vector, serve_vector,
                              .verify = verify_rounded_product};
