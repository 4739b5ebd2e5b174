/* The host library's own routines, on matrices that are by columns. Each is false where the library
 * lacks the routine, or that fails. A real routine takes a conjugating letter as a transposing one.
 */
#ifndef OPSCOPE_SHIM_FASTER_HOST_ROUTINES_H
#define OPSCOPE_SHIM_FASTER_HOST_ROUTINES_H

#include "shim/faster/faster_way.h"

/* LAPACK's 32-bit sizes of work space overflow a little beyond this. */
enum { MOST_ORDER = 16000 };

/* A matrix by columns that the caller frees. Its data is NULL where memory is short. */
Matrix matrix_new(int64_t rows, int64_t columns, Precision precision);
Matrix matrix_clone(Matrix source);

bool matrix_is_finite(const FasterCall *job, Matrix a);

static inline bool scalars_are_finite(const FasterCall *job) {
    const Product *product = &job->product;
    uint64_t exponent =
        scalar_size(product->c.precision) == sizeof(float) ? 0x7f800000 : 0x7ff0000000000000;
    return (~product->alpha.bits[0] & exponent) && (~product->alpha.bits[1] & exponent) &&
           (~product->beta.bits[0] & exponent) && (~product->beta.bits[1] & exponent);
}

bool call_routine(const FasterCall *job, Family family, const Value *values);

#define MATRIX_VALUES(a)                                                                           \
    {.array = (a).data}, {                                                                         \
        .integer = leading_dimension(a)                                                            \
    }

/* c = op(a) b + beta c. */
bool host_gemm(const FasterCall *job, char trans, Matrix a, Matrix b, double beta, Matrix c);

/* Adds a^H a to the upper triangle of c. */
bool host_add_gram(const FasterCall *job, Matrix a, Matrix c);

/* For trsm and trmm. The letters are the side, the triangle and the transposition. */
bool host_apply_triangle(const FasterCall *job, Family family, const char letters[3], Matrix a,
                         Matrix b);

/* These three find their own work space. Vectors that are not asked for may be any matrix. */
bool host_syevd(const FasterCall *job, char jobz, char uplo, Matrix a, void *values);
bool host_gesdd(const FasterCall *job, char jobz, Matrix a, void *values, Matrix u, Matrix vt);
bool host_gelsd(const FasterCall *job, Matrix a, Matrix b, void *values, Scalar rcond, void *rank);

/* For gesvd, gesdd with the job S or N, and gelsd. */
int64_t least_svd_work(const Call *call);

#endif
