/* Compiled once per instruction set, with VECTOR_PATH naming the result. */
#include "core/content/identity_words.h"
#include "core/content/vector.h"

/* Large operands come from memory, for which xxHash's own 384 bytes are too late. */
#define XXH_PREFETCH_DIST 3072
#include <xxhash.h>
#ifdef __AVX512F__
#include <immintrin.h>
#endif

enum { GATHER_BYTES = 2048, LONG_PIECE = 256 };

/* XXH3 has a high cost per update, so short pieces are gathered first. */
static void absorb_pieces(XXH3_state_t *state, const Operand *operand) {
    XXH3_INITSTATE(state);
    XXH3_64bits_reset(state); /* both widths of the hash have one state */
    char gathered[GATHER_BYTES];
    size_t used = 0;
    for (uint64_t line = 0; line < operand->lines; line++) {
        Span pieces[2];
        operand_stored_bytes(operand, line, pieces);
        for (size_t i = 0; i < 2 && (i == 0 || pieces[1].length > 0); i++) {
            bool is_long = pieces[i].length > LONG_PIECE;
            if (used > 0 && (is_long || used + pieces[i].length > sizeof gathered)) {
                XXH3_64bits_update(state, gathered, used);
                used = 0;
            }
            if (is_long) {
                XXH3_64bits_update(state, pieces[i].data, pieces[i].length);
            } else {
                memcpy(gathered + used, pieces[i].data, pieces[i].length);
                used += pieces[i].length;
            }
        }
    }
    if (used > 0) {
        XXH3_64bits_update(state, gathered, used);
    }
}

static uint64_t hash(const Operand *operand) {
    if (operand_is_packed(operand)) {
        return XXH3_64bits(operand->data, operand_bytes(operand));
    }
    XXH3_state_t state;
    absorb_pieces(&state, operand);
    return XXH3_64bits_digest(&state);
}

static WideDigest wide_hash(const Operand *operand) {
    XXH128_hash_t digest;
    if (operand_is_packed(operand)) {
        digest = XXH3_128bits(operand->data, operand_bytes(operand));
    } else {
        XXH3_state_t state;
        absorb_pieces(&state, operand);
        digest = XXH3_128bits_digest(&state);
    }
    return (WideDigest){digest.low64, digest.high64};
}

/* A line's digest is two sums, modulo 2^32, of its scrambled 32-bit words times keys. The second
 * sum swaps each word's halves, and takes the keys one place on. */
#if defined(__AVX512F__)
enum { LANES = 16, BLOCK_LINES = 4 };
#elif defined(__AVX2__)
enum { LANES = 8, BLOCK_LINES = 2 };
#else
enum { LANES = 4, BLOCK_LINES = 2 };
#endif

typedef uint32_t Lanes __attribute__((vector_size(LANES * sizeof(uint32_t))));

static inline Lanes load_lanes(const void *address) {
    Lanes lanes;
    memcpy(&lanes, address, sizeof lanes);
    return lanes;
}

/* Reads no further than `count` words; the rest are zero, which adds nothing to a sum. */
static inline Lanes load_some_lanes(const char *address, size_t count) {
#if defined(__AVX512F__)
    return (Lanes)_mm512_maskz_loadu_epi32((__mmask16)((1U << count) - 1), address);
#else
    uint32_t words[LANES] = {0};
    memcpy(words, address, count * sizeof *words);
    return load_lanes(words);
#endif
}

static inline uint32_t add_lanes(Lanes lanes) {
    typedef uint32_t Quarter __attribute__((vector_size(4 * sizeof(uint32_t))));
    Quarter parts[LANES / 4];
    memcpy(parts, &lanes, sizeof parts);
    for (size_t i = 1; i < LANES / 4; i++) {
        parts[0] += parts[i];
    }
    return (parts[0][0] + parts[0][2]) + (parts[0][1] + parts[0][3]);
}

/* An element's 1, 2 or 4 words, over and over. */
static inline Lanes repeat_words(const uint32_t *words, size_t count) {
    static const uint32_t places[] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    Lanes lanes = {0};
    for (uint32_t i = 0; i < count; i++) {
        lanes |= (Lanes)((load_lanes(places) & (uint32_t)(count - 1)) == i) & words[i];
    }
    return lanes;
}

/* Sums are linear, so one edit made in many places would cancel unless it moves each word by an
 * unrelated amount. 0 stays 0, and -0, which ReLU by multiplication leaves, becomes 0. */
static inline Lanes scramble_words(Lanes words, Lanes minus_zero) {
    words &= (Lanes)(words != minus_zero);
    words = (words ^ words >> 16) * 0x21f0aaadU;
    words = (words ^ words >> 15) * 0x735a2d97U;
    return words ^ words >> 15;
}

typedef struct {
    const char *start;
    uintptr_t ahead; /* to the next block, which the processor would not foresee */
    Lanes keys[2];   /* the line's own, for the sums across */
    Lanes sums[2];
} Line;

/* Adds `count` words of each line, from word `at` on, to the sums along and across. */
static inline __attribute__((always_inline)) void add_words(Line *lines, size_t line_count,
                                                            const uint32_t *keys, uint32_t *across,
                                                            Lanes minus_zero, size_t at,
                                                            size_t count) {
    Lanes sums[2] = {load_lanes(across + 2 * at), load_lanes(across + 2 * at + LANES)};
#pragma GCC unroll 4
    for (size_t i = 0; i < line_count; i++) {
        const char *address = lines[i].start + at * sizeof(uint32_t);
        __builtin_prefetch((const void *)((uintptr_t)address + lines[i].ahead));
        Lanes words = scramble_words(
            count == LANES ? load_lanes(address) : load_some_lanes(address, count), minus_zero);
        Lanes swapped = words << 16 | words >> 16;
        lines[i].sums[0] += words * load_lanes(keys + at);
        lines[i].sums[1] += swapped * load_lanes(keys + at + 1);
        sums[0] += words * lines[i].keys[0];
        sums[1] += swapped * lines[i].keys[1];
    }
    memcpy(across + 2 * at, &sums[0], sizeof(Lanes));
    memcpy(across + 2 * at + LANES, &sums[1], sizeof(Lanes));
}

/* Lines in a block share the loads of keys and the updates of the sums across. */
static inline __attribute__((always_inline)) void digest_block(const Operand *operand,
                                                               const LineDigests *digests,
                                                               size_t element_words, uint64_t first,
                                                               size_t line_count) {
    static const uint32_t minus_zeros[2][2] = {{1U << 31, 1U << 31}, {0, 1U << 31}};
    Lanes minus_zero =
        repeat_words(minus_zeros[scalar_size(operand->precision) == sizeof(double)], 2);
    const uint32_t *keys = digests->keys;
    uint32_t *across = digests->sums;
    Line lines[BLOCK_LINES];
#pragma GCC unroll 4
    for (size_t i = 0; i < line_count; i++) {
        const uint32_t *own_keys = keys + (first + i) * element_words;
        lines[i].start = operand_line(operand, first + i);
        lines[i].ahead =
            (uintptr_t)operand->stride * element_words * sizeof(uint32_t) * BLOCK_LINES;
        lines[i].keys[0] = repeat_words(own_keys, element_words);
        lines[i].keys[1] = repeat_words(own_keys + 1, element_words);
        lines[i].sums[0] = lines[i].sums[1] = (Lanes){0};
    }
    size_t words = operand->length * element_words;
    size_t at = 0;
    for (; at + LANES <= words; at += LANES) {
        add_words(lines, line_count, keys, across, minus_zero, at, LANES);
    }
    if (at < words) {
        add_words(lines, line_count, keys, across, minus_zero, at, words % LANES);
    }
    uint64_t *along = operand->by_rows ? digests->rows : digests->columns;
#pragma GCC unroll 4
    for (size_t i = 0; i < line_count; i++) {
        along[first + i] =
            (uint64_t)add_lanes(lines[i].sums[0]) << 32 | add_lanes(lines[i].sums[1]);
    }
}

static inline __attribute__((always_inline)) void
digest_elements(const Operand *operand, const LineDigests *digests, size_t element_words) {
    memset(digests->sums, 0,
           2 * digest_words(operand->length, operand->precision) * sizeof(uint32_t));
    uint64_t line = 0;
    for (; line + BLOCK_LINES <= operand->lines; line += BLOCK_LINES) {
        digest_block(operand, digests, element_words, line, BLOCK_LINES);
    }
    for (; line < operand->lines; line++) {
        digest_block(operand, digests, element_words, line, 1);
    }
    uint64_t *across = operand->by_rows ? digests->columns : digests->rows;
    for (size_t i = 0; i < operand->length; i++) {
        size_t word = i * element_words;
        const uint32_t *sums = digests->sums + word + word / LANES * LANES;
        uint32_t high = 0;
        uint32_t low = 0;
        for (size_t part = 0; part < element_words; part++) {
            high += sums[part];
            low += sums[part + LANES];
        }
        across[i] = (uint64_t)high << 32 | low;
    }
}

static void digest_lines(const Operand *operand, const LineDigests *digests) {
    size_t element_words = element_size(operand->precision) / sizeof(uint32_t);
    if (element_words == 1) {
        digest_elements(operand, digests, 1);
    } else if (element_words == 2) {
        digest_elements(operand, digests, 2);
    } else {
        digest_elements(operand, digests, 4);
    }
}

static inline __attribute__((always_inline)) uint64_t
weigh_elements(const char *line, uint64_t first, uint64_t end, Precision precision) {
    uint64_t sum = 0;
    uint32_t index = (uint32_t)first;
    for (uint64_t i = first; i < end; i++) {
        uint32_t word = identity_word(line + i * element_size(precision), precision);
        sum += (uint64_t)scramble_word(word) * identity_weight(index++);
    }
    return sum;
}

static uint64_t weigh_line(const Operand *operand, uint64_t line, uint64_t first, uint64_t end) {
    const char *start = operand_line(operand, line);
    if (operand->precision == PRECISION_S) {
        return weigh_elements(start, first, end, PRECISION_S);
    }
    return operand->precision == PRECISION_D
               ? weigh_elements(start, first, end, PRECISION_D)
               : weigh_elements(start, first, end, operand->precision);
}

const VectorPath VECTOR_PATH = {VECTOR_PATH_NAME, hash, wide_hash, digest_lines, weigh_line};
