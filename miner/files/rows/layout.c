#include "miner/files/rows/layout.h"

#include "core/trace/detail.h"

#include <inttypes.h>

void note_cut(const Table *table, Mining *mining) {
    Text gap = {0};
    text_format(&gap, "%s is cut off in line %" PRIu64 "; the rows before it are counted.",
                table_name(table), table_line(table));
    string_set_add(&mining->gaps, text_string(&gap));
    text_free(&gap);
}

bool find_number(Span pairs, const char *key, Text *value, uint64_t *number, Error *error) {
    detail_find(pairs, key, value);
    return trace_parse_number(text_span(value), key, number, error);
}

Site *decode_site(Span pairs, Mining *mining, Error *error) {
    Text value = {0};
    Stack stack = {0};
    Routine routine;
    Site *site = NULL;
    detail_find(pairs, "routine", &value);
    if (!routine_parse(text_string(&value), &routine)) {
        fail(error, "the path names the unknown routine \"%.40s\"", text_string(&value));
    } else if (stack_decode(pairs, &stack, error)) {
        detail_find(pairs, "label", &value);
        site = mining_site(mining, &stack, routine, text_string(&value));
    }
    stack_free(&stack);
    text_free(&value);
    return site;
}
