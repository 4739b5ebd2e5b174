/* The loops of the faster ways, built once for each instruction set and real type. */
#ifndef OPSCOPE_SHIM_FASTER_KERNELS_H
#define OPSCOPE_SHIM_FASTER_KERNELS_H

#include "shim/faster/matrix.h"

/* c = alpha a b + beta c. With a beta of 0, c is not read. */
typedef struct {
    Matrix a, b, c;
    Scalar alpha, beta;
    char *saved; /* where `multiply` keeps a c that it adds to, with the same steps; or NULL */
} Product;

/* The same product, of the transposes. */
static inline Product transposed_product(const Product *product) {
    return (Product){transpose(product->b), transpose(product->a), transpose(product->c),
                     product->alpha,        product->beta,         NULL};
}

static inline bool adds_to_result(const Product *product) {
    return !scalar_is_zero(product->beta, product->c.precision);
}

/* Floats seldom fill whole vectors, and the others are moved one by one. */
static inline bool is_awkward(const Product *product) {
    return product->c.precision == PRECISION_S &&
           (adds_to_result(product) || (product->c.rows <= 4 && product->a.columns > 16));
}

/* One real factor of a row of a panel. */
typedef struct {
    double value;
    uint32_t row, panel_row;
} Term;

/* Some columns of c, as sums of a panel's rows. Complex numbers count as two real ones. */
typedef struct {
    const Term *terms, *end; /* by their rows of c */
    const void *panel;       /* each row has PANEL_BYTES */
    Matrix c;
    double beta;
} PanelProduct;

enum { PANEL_BYTES = 256, KERNEL_CACHED_BYTES = 256 << 10 };

typedef struct {
    /* For real matrices, with c by columns. False, with c undefined, where a sum is not finite. */
    bool (*multiply)(const Product *product);
    void (*multiply_panel)(const PanelProduct *product);
    /* These count real numbers, and raise no floating-point flag. The second gives the index of the
     * first that is not a zero, or else the count. */
    bool (*are_finite)(const void *numbers, int64_t count);
    int64_t (*skip_zeros)(const void *numbers, int64_t count);
} Kernels;

/* For float, and then for double. x86-64 alone has the second. */
extern const Kernels kernels_portable[2], kernels_avx2[2];

#endif
