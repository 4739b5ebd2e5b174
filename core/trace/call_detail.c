#include "core/trace/call_detail.h"

#include "core/content/pattern.h"
#include "core/content/special.h"
#include "core/trace/number_pairs.h"

static const NumberKey KEYS[] = {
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
    {"pattern", offsetof(CallDetail, pattern), PATTERN_COUNT - 1},
    {"pattern_rhs", offsetof(CallDetail, pattern_role), ROLE_RHS},
    {"extent", offsetof(CallDetail, extent), UINT64_MAX},
    {"symmetry", offsetof(CallDetail, symmetry), SYMMETRY_COUNT - 1},
    {"faster", offsetof(CallDetail, faster_percent), 100},
    {"equivalent", offsetof(CallDetail, needs_equivalent), 1},
    {0},
};

void call_detail_encode(const CallDetail *detail, Text *pairs) {
    numbers_encode(KEYS, detail, pairs);
}

bool call_detail_decode(Span pairs, CallDetail *detail, Error *error) {
    return numbers_decode(KEYS, pairs, detail, error);
}
