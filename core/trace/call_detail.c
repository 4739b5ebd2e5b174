#include "core/trace/call_detail.h"

#include "core/content/special.h"
#include "core/trace/detail.h"
#include "core/trace/trace.h"

static const struct {
    const char *key;
    size_t offset;
    uint64_t most;
} KEYS[] = {
    {"bytes", offsetof(CallDetail, result_bytes), UINT64_MAX},
    {"factors", offsetof(CallDetail, factorization), UINT64_MAX},
    {"factoring", offsetof(CallDetail, factoring_flops), UINT64_MAX},
    {"special", offsetof(CallDetail, special), SPECIAL_COUNT - 1},
    {"special_rhs", offsetof(CallDetail, special_role), ROLE_RHS},
    {"batched", offsetof(CallDetail, is_batched), 1},
    {"transpose_of", offsetof(CallDetail, transpose_of), UINT64_MAX},
    {"followed", offsetof(CallDetail, is_followed), 1},
    {"inverts", offsetof(CallDetail, inverts), 1},
    {"addend", offsetof(CallDetail, addend), UINT64_MAX},
    {"uncached", offsetof(CallDetail, is_beyond_cache), 1},
    {"burst", offsetof(CallDetail, burst), UINT64_MAX},
    {"no_samples", offsetof(CallDetail, lacks_samples), 1},
    {"lhs_from", offsetof(CallDetail, origins[ROLE_LHS]), UINT64_MAX},
    {"rhs_from", offsetof(CallDetail, origins[ROLE_RHS]), UINT64_MAX},
    {"lhs_link", offsetof(CallDetail, links[ROLE_LHS]), LINK_KIND_COUNT - 1},
    {"rhs_link", offsetof(CallDetail, links[ROLE_RHS]), LINK_KIND_COUNT - 1},
};

enum { KEY_COUNT = sizeof KEYS / sizeof *KEYS };

void call_detail_encode(const CallDetail *detail, Text *pairs) {
    for (size_t i = 0; i < KEY_COUNT; i++) {
        uint64_t value = *(const uint64_t *)((const char *)detail + KEYS[i].offset);
        if (value != 0) {
            detail_add_number(pairs, KEYS[i].key, value);
        }
    }
}

bool call_detail_decode(Span pairs, CallDetail *detail, Error *error) {
    for (Span key, cell; detail_next(&pairs, &key, &cell);) {
        size_t i = 0;
        while (i < KEY_COUNT && !span_is(key, KEYS[i].key)) {
            i++;
        }
        uint64_t value = 0;
        if (i < KEY_COUNT && !trace_parse_number(cell, KEYS[i].key, &value, error)) {
            return false;
        }
        /* A later version may have further kinds. */
        if (i < KEY_COUNT && value <= KEYS[i].most) {
            *(uint64_t *)((char *)detail + KEYS[i].offset) = value;
        }
    }
    return true;
}
