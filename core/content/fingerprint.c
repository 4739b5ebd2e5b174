#include "core/content/fingerprint.h"

#include "core/base/mix.h"

#include <xxhash.h>

uint64_t fingerprint_operand(const VectorPath *path, const Operand *operand) {
    return nonzero(path->hash(operand));
}

uint64_t fingerprint_product(const Call *call, const uint64_t factors[FACTOR_COUNT]) {
    const uint64_t parts[] = {call_variant(call), call->shape.m,     call->shape.k,
                              call->shape.n,      factors[ROLE_LHS], factors[ROLE_RHS]};
    return nonzero(XXH3_64bits(parts, sizeof parts));
}

uint64_t fingerprint_lhs(const VectorPath *path, const Call *call) {
    uint64_t digest = fingerprint_operand(path, &call->operands[ROLE_LHS]);
    for (size_t i = ROLE_COUNT; i < call->operand_count; i++) {
        if (call->operands[i].access & ACCESS_READ) {
            digest = nonzero(mix(digest, path->hash(&call->operands[i])));
        }
    }
    return digest;
}

uint64_t fingerprint_factorization(const Call *call, uint64_t lhs) {
    const Operand *matrix = &call->operands[ROLE_LHS];
    const uint64_t parts[] = {call->method, call->routine.precision, matrix->by_rows,
                              matrix->part, call->shape.m,           call->shape.k,
                              lhs};
    return nonzero(XXH3_64bits(parts, sizeof parts));
}

uint64_t fingerprint_bytes(uint64_t key, Span bytes) {
    return nonzero(mix(key, XXH3_64bits(bytes.data, bytes.length)));
}

uint64_t fingerprint_shape(uint64_t key, Shape shape) {
    const uint64_t parts[] = {key, shape.m, shape.k, shape.n};
    return nonzero(XXH3_64bits(parts, sizeof parts));
}

WideDigest wide_digest_of(const void *bytes, size_t count) {
    XXH128_hash_t digest = XXH3_128bits(bytes, count);
    return (WideDigest){digest.low64, digest.high64};
}
