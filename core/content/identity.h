/* Knowing a matrix again after the host has copied, transposed or rounded it to floats. Operands
 * are whole, or one triangle of a real symmetric matrix. */
#ifndef OPSCOPE_CORE_CONTENT_IDENTITY_H
#define OPSCOPE_CORE_CONTENT_IDENTITY_H

#include "core/content/vector.h"

/* A digest of a few of its elements, or of those of its transpose. */
uint64_t identity_probe(const Operand *operand, bool transposed);

/* The same, with no rounding to floats. */
uint64_t identity_exact_probe(const Operand *operand, bool transposed);

/* A digest of every element, equal for any layout and for the transpose. */
uint64_t identity_digest(const VectorPath *path, const Operand *operand);

#endif
