#include "miner/input/cells.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Bit i is set where byte i of these 64 is the separator. */
static uint64_t find_separators(const char *bytes, char separator) {
    uint64_t found = 0;
#ifdef __SSE2__
    for (unsigned i = 0; i < CELL_SCAN_PADDING; i += 16) {
        __m128i chunk = _mm_loadu_si128((const __m128i *)(bytes + i));
        found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(chunk, _mm_set1_epi8(separator))) << i;
    }
#else
    for (unsigned i = 0; i < CELL_SCAN_PADDING; i++) {
        found |= (uint64_t)(bytes[i] == separator) << i;
    }
#endif
    return found;
}

static bool too_many(const CellList *list, Error *error) {
    return fail(error, "the row has more than the limit of %zu fields", list->capacity);
}

bool split_plain(Span record, char separator, CellList *list, Error *error) {
    Span *cell = list->cells;
    const Span *last = list->cells + list->capacity - 1;
    const char *start = record.data;
    for (size_t base = 0; base < record.length; base += CELL_SCAN_PADDING) {
        uint64_t found = find_separators(record.data + base, separator);
        if (record.length - base < CELL_SCAN_PADDING) {
            found &= ((uint64_t)1 << (record.length - base)) - 1;
        }
        for (; found; found &= found - 1) {
            if (cell == last) {
                return too_many(list, error);
            }
            const char *end = record.data + base + __builtin_ctzll(found);
            *cell++ = (Span){start, (size_t)(end - start)};
            start = end + 1;
        }
    }
    *cell++ = (Span){start, (size_t)(record.data + record.length - start)};
    list->count = (size_t)(cell - list->cells);
    return true;
}

bool split_quoted(char *record, size_t length, char separator, CellList *list, Error *error) {
    const char *end = record + length;
    char *out = record;
    char *start = record;
    bool in_quotes = false;
    list->count = 0;
    for (const char *at = record; at <= end; at++) {
        if (at == end || (*at == separator && !in_quotes)) {
            if (list->count == list->capacity) {
                return too_many(list, error);
            }
            list->cells[list->count++] = (Span){start, (size_t)(out - start)};
            start = out;
        } else if (*at != '"') {
            *out++ = *at;
        } else if (in_quotes && at + 1 < end && at[1] == '"') {
            *out++ = *at++;
        } else {
            in_quotes = !in_quotes;
        }
    }
    return !in_quotes || fail(error, "a quote is never closed");
}
