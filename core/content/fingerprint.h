/* Telling products apart. No digest here is ever 0. */
#ifndef OPSCOPE_CORE_CONTENT_FINGERPRINT_H
#define OPSCOPE_CORE_CONTENT_FINGERPRINT_H

#include "core/call/call.h"
#include "core/content/vector.h"

uint64_t fingerprint_operand(const VectorPath *path, const Operand *operand);

/* Equal for two calls just when routine, shape, flags, alpha and both factors' digests are. */
uint64_t fingerprint_product(const Call *call, const uint64_t factors[FACTOR_COUNT]);

/* That of lhs, with the inputs that go with it, such as the pivots of LU factors. */
uint64_t fingerprint_lhs(const VectorPath *path, const Call *call);

/* Equal for two calls that factor the same matrix by the same method, whatever else they do. */
uint64_t fingerprint_factorization(const Call *call, uint64_t lhs);

/* Adds bytes, such as a name, to a key. */
uint64_t fingerprint_bytes(uint64_t key, Span bytes);

uint64_t fingerprint_shape(uint64_t key, Shape shape);

WideDigest wide_digest_of(const void *bytes, size_t count);

#endif
