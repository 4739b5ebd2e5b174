/* Integers are passed with 64 bits, of which a library that takes 32 reads the right half. */
#include "shim/blas/invoke.h"

#include "shim/blas/reader.h"
#include "shim/host/modules.h"

typedef const void *In;

enum { BY_ROWS = CBLAS_LAYOUT, BY_COLUMNS, AS_STORED = CBLAS_TRANS, TRANSPOSED };

/* A float travels in the low half of a double, as a Scalar holds it. */
static double in_register(Scalar scalar) {
    double real;
    memcpy(&real, &scalar.bits[0], sizeof real);
    return real;
}

void invoke_gemm(Spelling spelling, const void *function, const OwnProduct *product) {
    const int64_t m = (int64_t)product->shape.m;
    const int64_t k = (int64_t)product->shape.k;
    const int64_t n = (int64_t)product->shape.n;
    const uint64_t zero[2] = {0};
    _Alignas(double) char alpha[sizeof zero];
    size_t size = scalar_size(spelling.precision);
    memcpy(alpha, &product->alpha.bits[0], size);
    memcpy(alpha + size, &product->alpha.bits[1], size);
    int trans = product->transposes_a ? TRANSPOSED : AS_STORED;
    if (spelling.convention == CONVENTION_FORTRAN) {
        void (*gemm)(In, In, In, In, In, In, In, In, In, In, In, void *, In, size_t, size_t);
        bind_function(&gemm, function);
        gemm(product->transposes_a ? "T" : "N", "N", &m, &n, &k, alpha, product->a,
             &product->a_stride, product->b, &k, zero, product->out, &m, 1, 1);
    } else if (is_complex(spelling.precision)) {
        void (*gemm)(int, int, int, int64_t, int64_t, int64_t, In, In, int64_t, In, int64_t, In,
                     void *, int64_t);
        bind_function(&gemm, function);
        gemm(BY_COLUMNS, trans, AS_STORED, m, n, k, alpha, product->a, product->a_stride,
             product->b, k, zero, product->out, m);
    } else {
        void (*gemm)(int, int, int, int64_t, int64_t, int64_t, double, In, int64_t, In, int64_t,
                     double, void *, int64_t);
        bind_function(&gemm, function);
        gemm(BY_COLUMNS, trans, AS_STORED, m, n, k, in_register(product->alpha), product->a,
             product->a_stride, product->b, k, 0, product->out, m);
    }
}

Spelling solver_spelling(Spelling driver) {
    driver.family = traits_of(spelling_routine(driver))->solver;
    return driver;
}

/* The operand of a single adjacent column is one line, whatever the layout. */
static int64_t rhs_stride(const Call *call) {
    const Operand *rhs = &call->operands[ROLE_RHS];
    return call->flags.layout == 'R' && !rhs->by_rows ? 1 : rhs->stride;
}

bool invoke_driver(Spelling driver, const void *function, const Call *call) {
    const int64_t n = (int64_t)call->shape.m;
    const int64_t count = (int64_t)call->shape.n;
    const int layout = call->flags.layout == 'R' ? BY_ROWS : BY_COLUMNS;
    const int64_t a_stride = call->operands[ROLE_LHS].stride;
    const int64_t stride = rhs_stride(call);
    const char uplo = call->flags.letters[0];
    In a = call->operands[ROLE_LHS].data;
    In b = call->operands[ROLE_RHS].data;
    In pivots = call->operands[call->operand_count - 1].data;
    int64_t info = 0;
    if (driver.convention == CONVENTION_FORTRAN && driver.family == FAMILY_GESV) {
        void (*gesv)(In, In, In, In, In, In, In, int64_t *);
        bind_function(&gesv, function);
        gesv(&n, &count, a, &a_stride, pivots, b, &stride, &info);
    } else if (driver.convention == CONVENTION_FORTRAN) {
        void (*posv)(In, In, In, In, In, In, In, int64_t *, size_t);
        bind_function(&posv, function);
        posv(&uplo, &n, &count, a, &a_stride, b, &stride, &info, 1);
    } else if (driver.family == FAMILY_GESV) {
        int (*gesv)(int, int64_t, int64_t, In, int64_t, In, In, int64_t);
        bind_function(&gesv, function);
        info = gesv(layout, n, count, a, a_stride, pivots, b, stride);
    } else {
        int (*posv)(int, char, int64_t, int64_t, In, int64_t, In, int64_t);
        bind_function(&posv, function);
        info = posv(layout, uplo, n, count, a, a_stride, b, stride);
    }
    return info == 0;
}

bool invoke_solver(Spelling driver, const void *function, const Call *call, const void *factors,
                   const void *pivots) {
    const Operand *rhs = &call->operands[ROLE_RHS];
    const int64_t n = (int64_t)call->shape.m;
    const int64_t count = (int64_t)call->shape.n;
    const int layout = call->flags.layout == 'R' ? BY_ROWS : BY_COLUMNS;
    const int64_t stride = rhs_stride(call);
    const char uplo = call->flags.letters[0];
    void *b = (void *)rhs->data;
    int64_t info = 0;
    if (driver.convention == CONVENTION_FORTRAN && driver.family == FAMILY_GESV) {
        void (*getrs)(In, In, In, In, In, In, void *, In, int64_t *, size_t);
        bind_function(&getrs, function);
        getrs("N", &n, &count, factors, &n, pivots, b, &stride, &info, 1);
    } else if (driver.convention == CONVENTION_FORTRAN) {
        void (*potrs)(In, In, In, In, In, void *, In, int64_t *, size_t);
        bind_function(&potrs, function);
        potrs(&uplo, &n, &count, factors, &n, b, &stride, &info, 1);
    } else if (driver.family == FAMILY_GESV) {
        int (*getrs)(int, char, int64_t, int64_t, In, int64_t, In, void *, int64_t);
        bind_function(&getrs, function);
        info = getrs(layout, 'N', n, count, factors, n, pivots, b, stride);
    } else {
        int (*potrs)(int, char, int64_t, int64_t, In, int64_t, void *, int64_t);
        bind_function(&potrs, function);
        info = potrs(layout, uplo, n, count, factors, n, b, stride);
    }
    return info == 0;
}
