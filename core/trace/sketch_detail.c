#include "core/trace/sketch_detail.h"

#include "core/trace/detail.h"

#include <math.h>
#include <stdlib.h>

enum { DIGITS = 9, LONGEST_NUMBER = 40 };

/* Three such lists stay within the 128 KiB that Python's csv module allows a field. */
enum { VALUES_PER_PART = 2048 };

static const char SEPARATOR[] = "|";

/* Counts keep every digit, and are too many to go through printf. */
static void add_value(Text *detail, double value) {
    if (value >= 0 && value < 1e15 && value == (double)(uint64_t)value) {
        text_add(detail, digits_of((uint64_t)value).text);
    } else {
        text_add_real(detail, value, DIGITS);
    }
}

bool sketch_encode(const Sketch *sketch, Role role, size_t part, Text *detail) {
    detail_add(detail, "role", role_name(role));
    if (part > 0) {
        detail_add_number(detail, "part", part);
    }
    for (Stat stat = 0; stat < STAT_COUNT && part == 0; stat++) {
        if (isfinite(sketch->stats[stat])) {
            detail_add(detail, stat_names[stat], "");
            add_value(detail, sketch->stats[stat]);
        }
    }
    size_t first = part * VALUES_PER_PART;
    bool more = false;
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++) {
        Series series = sketch->series[kind];
        for (size_t i = first; i < series.count && i < first + VALUES_PER_PART; i++) {
            if (i == first) {
                detail_add(detail, series_names[kind], "");
            } else {
                text_add(detail, SEPARATOR);
            }
            add_value(detail, series.values[i]);
        }
        more |= series.count > first + VALUES_PER_PART;
    }
    return more;
}

static bool parse_value(Span text, const char *key, double *value, Error *error) {
    char number[LONGEST_NUMBER + 1] = "";
    memcpy(number, text.data, text.length < LONGEST_NUMBER ? text.length : LONGEST_NUMBER);
    char *end;
    *value = strtod(number, &end);
    return (text.length > 0 && (size_t)(end - number) == text.length) ||
           fail(error, "the sketch's %s has \"%s\", which is not a number", key, number);
}

static bool parse_series(Span text, SeriesKind kind, Series *series, Error *error) {
    size_t count = 1;
    for (size_t i = 0; i < text.length; i++) {
        count += text.data[i] == SEPARATOR[0];
    }
    if (kind == SERIES_HIST && count != SKETCH_BINS) {
        return fail(error, "the sketch's hist has %zu bins, not %d", count, SKETCH_BINS);
    }
    free(series->values);
    *series = (Series){calloc(count, sizeof(double)), 0};
    if (!series->values) {
        return fail(error, "out of memory");
    }
    while (series->count < count) {
        if (!parse_value(take_until(&text, SEPARATOR[0]), series_names[kind],
                         &series->values[series->count++], error)) {
            return false;
        }
    }
    return true;
}

static bool decode_pair(Span key, Span value, Sketch *sketch, Error *error) {
    for (Stat stat = 0; stat < STAT_COUNT; stat++) {
        if (span_is(key, stat_names[stat])) {
            return parse_value(value, stat_names[stat], &sketch->stats[stat], error);
        }
    }
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++) {
        if (span_is(key, series_names[kind])) {
            return parse_series(value, kind, &sketch->series[kind], error);
        }
    }
    return true;
}

bool sketch_decode(Span detail, Role *role, Sketch *sketch, Error *error) {
    *role = ROLE_COUNT;
    for (Span key, value; detail_next(&detail, &key, &value);) {
        for (Role named = 0; span_is(key, "role") && named < ROLE_COUNT; named++) {
            *role = span_is(value, role_name(named)) ? named : *role;
        }
        sketch->continues |= span_is(key, "part");
        if (!decode_pair(key, value, sketch, error)) {
            return false;
        }
    }
    return *role < ROLE_COUNT || fail(error, "the sketch's role is not lhs, rhs or out");
}
