/* CholeskyQR2: the QR factorization of a tall matrix from its Gram matrix, and then once more of
 * the first Q, which restores the accuracy that squaring lost. It is all products, where
 * Householder's is bound by memory. It reads the matrix a block of rows at a time, and does not
 * change it. */
#ifndef OPSCOPE_SHIM_FASTER_CHOLESKY_QR_H
#define OPSCOPE_SHIM_FASTER_CHOLESKY_QR_H

#include "shim/faster/host_routines.h"

typedef struct {
    Matrix r;
    Matrix second_r; /* Q is the first Q divided by this */
    Matrix blocks[2];
} TallQr;

/* Gets each block of the first Q, which starts at this row. */
typedef bool BlockVisitor(const FasterCall *job, Matrix block, int64_t row, void *context);

/* False for a matrix that is ill-conditioned, not finite, or too large or small to square. The
 * caller frees the factors either way. The visitor may be NULL. */
bool tall_qr_factor(const FasterCall *job, Matrix a, TallQr *qr, BlockVisitor *visit,
                    void *context);

/* Up to this ratio of the extreme singular values, it is likely to succeed. */
double tall_qr_most_condition(Precision precision);

void tall_qr_free(const TallQr *qr);

#endif
