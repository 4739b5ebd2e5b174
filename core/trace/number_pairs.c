#include "core/trace/number_pairs.h"

#include "core/trace/detail.h"
#include "core/trace/trace.h"

void numbers_encode(const NumberKey *keys, const void *numbers, Text *detail) {
    for (const NumberKey *known = keys; known->key; known++) {
        uint64_t value = *(const uint64_t *)((const char *)numbers + known->offset);
        if (value != 0) {
            detail_add_number(detail, known->key, value);
        }
    }
}

bool numbers_decode(const NumberKey *keys, Span detail, void *numbers, Error *error) {
    for (Span key, cell; detail_next(&detail, &key, &cell);) {
        const NumberKey *known = keys;
        while (known->key && !span_is(key, known->key)) {
            known++;
        }
        uint64_t value = 0;
        if (known->key && !trace_parse_number(cell, known->key, &value, error)) {
            return false;
        }
        if (known->key && value <= known->most) {
            *(uint64_t *)((char *)numbers + known->offset) = value;
        }
    }
    return true;
}
