/* The loops that read whole operands, built once per instruction set. Every path gives the same
 * digests. */
#ifndef OPSCOPE_CORE_CONTENT_VECTOR_H
#define OPSCOPE_CORE_CONTENT_VECTOR_H

#include "core/call/operand.h"

/* How many keys an operand needs, given its longer side. A multiple of 16. */
static inline size_t digest_words(uint64_t longest, Precision precision) {
    return (longest * element_size(precision) / sizeof(uint32_t) + 31) / 16 * 16;
}

/* Where digest_lines puts a digest per row and per column. The caller owns the arrays. */
typedef struct {
    const uint32_t *keys; /* line_key(i) for each i below digest_words() */
    uint32_t *sums;       /* twice as many, to work in */
    uint64_t *rows;
    uint64_t *columns;
} LineDigests;

typedef struct {
    uint64_t low, high;
} WideDigest;

typedef struct {
    const char *name;
    /* XXH3-64 of the stored bytes, line after line: the hash of a packed copy. */
    uint64_t (*hash)(const Operand *operand);
    WideDigest (*wide_hash)(const Operand *operand); /* XXH3-128 of those bytes */
    /* One pass over a whole (not triangular) operand. A digest depends on the values in its row
     * or column and not on the layout, and is 0 where they are all zero. */
    void (*digest_lines)(const Operand *operand, const LineDigests *digests);
    /* The sum, over part of a line, of each element's scrambled word times its weight. */
    uint64_t (*weigh_line)(const Operand *operand, uint64_t line, uint64_t first, uint64_t end);
} VectorPath;

enum { MOST_VECTOR_PATHS = 3 };

/* Lists the paths that this processor can run, fastest first, and returns how many. */
size_t vector_paths(const VectorPath *paths[MOST_VECTOR_PATHS]);

uint32_t line_key(uint64_t index);

/* Use vector_paths(): x86-64 alone has the last two, and not every processor runs them. */
extern const VectorPath vector_portable, vector_avx2, vector_avx512;

#endif
