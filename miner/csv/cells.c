#include "miner/csv/cells.h"

#include "miner/base/memory.h"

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

static bool too_many(CellList *list, Error *error) {
    list->count = MOST_FIELDS;
    return fail(error, "the row has more than the limit of %d fields", MOST_FIELDS);
}

bool split_plain(Span record, char separator, CellList *list, Error *error) {
    Span *cell = list->cells;
    const Span *last = list->cells + MOST_FIELDS - 1;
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

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && *at == ' ') {
        at++;
    }
    return at;
}

/* Copies what lies between a pair of quotes, and returns what follows, or NULL if it is open. */
static const char *unquote(const char *opening, const char *end, char **out) {
    const char *at = opening + 1;
    for (const char *quote; (quote = memchr(at, '"', (size_t)(end - at))); at = quote + 2) {
        bool doubled = quote + 1 < end && quote[1] == '"';
        *out = mempcpy(*out, at, (size_t)(quote - at) + doubled);
        if (!doubled) {
            return quote + 1;
        }
    }
    return NULL;
}

bool split_quoted(Span record, char separator, CellList *list, Error *error) {
    /* The copy only reserves room, so that cells never move. */
    text_truncate(&list->unquoted, 0);
    text_append(&list->unquoted, record);
    if (list->unquoted.failed) {
        exit_without_memory();
    }
    char *out = list->unquoted.data;
    const char *end = record.data + record.length;
    list->count = 0;
    for (const char *at = record.data; list->count < MOST_FIELDS; at++) {
        Span cell = {at, 0};
        at = skip_spaces(at, end);
        if (at < end && *at == '"') {
            cell.data = out;
            if (!(at = unquote(at, end, &out))) {
                return fail(error, "a stray quote opens field %zu and is not closed",
                            list->count + 1);
            }
            cell.length = (size_t)(out - cell.data);
            at = skip_spaces(at, end);
        } else {
            while (at < end && *at != separator && *at != '"') {
                at++;
            }
            cell.length = (size_t)(at - cell.data);
            /* R quotes all text, and writes an empty cell so. */
            cell.length = record.data[0] == '"' && span_is(cell, "NA") ? 0 : cell.length;
        }
        if (at < end && *at != separator) {
            return fail(error, "field %zu has a stray quote", list->count + 1);
        }
        list->cells[list->count++] = cell;
        if (at == end) {
            return true;
        }
    }
    return too_many(list, error);
}
