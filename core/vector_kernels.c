/* Compiled once per instruction set, with VECTOR_PATH naming the result. */
#include "core/mix.h"
#include "core/vector.h"

#include <xxhash.h>

enum { GATHER_BYTES = 2048, LONG_PIECE = 256 };

/* XXH3 has a high cost per update, so short pieces are gathered first. */
static uint64_t hash_pieces(const Operand *operand) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    char gathered[GATHER_BYTES];
    size_t used = 0;
    for (uint64_t line = 0; line < operand->lines; line++) {
        Span pieces[2];
        operand_stored_bytes(operand, line, pieces);
        for (size_t i = 0; i < 2 && (i == 0 || pieces[1].length > 0); i++) {
            bool is_long = pieces[i].length > LONG_PIECE;
            if (used > 0 && (is_long || used + pieces[i].length > sizeof gathered)) {
                XXH3_64bits_update(&state, gathered, used);
                used = 0;
            }
            if (is_long) {
                XXH3_64bits_update(&state, pieces[i].data, pieces[i].length);
            } else {
                memcpy(gathered + used, pieces[i].data, pieces[i].length);
                used += pieces[i].length;
            }
        }
    }
    if (used > 0) {
        XXH3_64bits_update(&state, gathered, used);
    }
    return XXH3_64bits_digest(&state);
}

static uint64_t hash(const Operand *operand) {
    return operand_is_packed(operand) ? XXH3_64bits(operand->data, operand_bytes(operand))
                                      : hash_pieces(operand);
}

/* A line's digest is the sum of its words times their keys, modulo 2^64. Such sums lose the high
 * bits of a difference, so each word first folds its sign and exponent downwards. Both zeros
 * give 0: ReLU by multiplication leaves -0. */
static inline uint64_t single_word(const char *address) {
    uint32_t bits;
    memcpy(&bits, address, sizeof bits);
    return bits << 1 ? bits ^ (bits >> 16) ^ (bits >> 24) : 0;
}

static inline uint64_t double_word(const char *address) {
    uint64_t bits;
    memcpy(&bits, address, sizeof bits);
    return bits << 1 ? bits ^ (bits >> 32) ^ (bits >> 52) : 0;
}

static inline uint64_t element_word(const char *address, Precision precision) {
    switch (precision) {
    case PRECISION_S:
        return single_word(address);
    case PRECISION_D:
        return double_word(address);
    case PRECISION_C:
        return single_word(address) + scramble(single_word(address + sizeof(float)));
    default:
        return double_word(address) + scramble(double_word(address + sizeof(double)));
    }
}

/* Always inlined, so that each precision gets a loop that the compiler can vectorise. */
static inline __attribute__((always_inline)) void
digest_lines_of(const Operand *operand, const LineDigests *digests, Precision precision) {
    const uint64_t *restrict keys = digests->keys;
    uint64_t *restrict along = operand->by_rows ? digests->rows : digests->columns;
    uint64_t *restrict across = operand->by_rows ? digests->columns : digests->rows;
    uint64_t length = operand->length;
    memset(across, 0, length * sizeof *across);
    for (uint64_t line = 0; line < operand->lines; line++) {
        const char *restrict start = operand_line(operand, line);
        uint64_t key = keys[line];
        uint64_t sum = 0;
        for (uint64_t i = 0; i < length; i++) {
            uint64_t word = element_word(start + i * element_size(precision), precision);
            sum += word * keys[i];
            across[i] += word * key;
        }
        along[line] = sum;
    }
}

static void digest_lines(const Operand *operand, const LineDigests *digests) {
    switch (operand->precision) {
    case PRECISION_S:
        digest_lines_of(operand, digests, PRECISION_S);
        break;
    case PRECISION_D:
        digest_lines_of(operand, digests, PRECISION_D);
        break;
    case PRECISION_C:
        digest_lines_of(operand, digests, PRECISION_C);
        break;
    default:
        digest_lines_of(operand, digests, PRECISION_Z);
        break;
    }
}

const VectorPath VECTOR_PATH = {VECTOR_PATH_NAME, hash, digest_lines};
