#include "miner/compare/outputs.h"

#include "miner/compare/npy_arrays.h"
#include "miner/compare/text_lines.h"

#include <limits.h>

static size_t common_length(Span first, Span second) {
    size_t length = 0;
    while (length < first.length && length < second.length &&
           first.data[length] == second.data[length]) {
        length++;
    }
    return length;
}

void compare_outputs(const OutputPair *pair) {
    Span first = pair->first.bytes;
    Span second = pair->second.bytes;
    if (spans_equal(first, second) || (!pair->are_plain && is_unsteady(pair, 0, 0))) {
        return;
    }
    if (!is_npy(first) && !memchr(first.data, '\0', first.length)) {
        compare_text_lines(pair);
        return;
    }
    if (!is_npy(first)) {
        disagree_at(pair, "byte", common_length(first, second) + 1);
    }
    if (!is_npy(first) || !compare_npy_arrays(pair)) {
        is_unsteady(pair, 0, 0);
    }
}

bool is_reordered(Span first, Span second) {
    int64_t surplus[UCHAR_MAX + 1] = {0};
    for (size_t i = 0; first.length == second.length && i < first.length; i++) {
        surplus[(unsigned char)first.data[i]]++;
        surplus[(unsigned char)second.data[i]]--;
    }
    return first.length == second.length && !spans_equal(first, second) &&
           memcmp(surplus, (const int64_t[UCHAR_MAX + 1]){0}, sizeof surplus) == 0;
}
