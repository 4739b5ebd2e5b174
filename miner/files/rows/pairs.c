#include "miner/files/rows/pairs.h"

#include "core/trace/trace.h"

#include <stdlib.h>

uint64_t pair_number(Pairs *pairs, const char *key) {
    uint64_t number = 0;
    pairs->failed = pairs->failed || !trace_parse_number(detail_value(pairs->detail, key), key,
                                                         &number, pairs->error);
    return number;
}

char *pair_text(Span detail, const char *key) {
    Text value = {0};
    detail_decode(detail_value(detail, key), &value);
    return text_release(&value);
}

void collect_pair(Span detail, const char *key, StringSet *set) {
    char *text = pair_text(detail, key);
    if (text[0]) {
        string_set_add(set, text);
    }
    free(text);
}
