#include "miner/files/rows/layout.h"

#include <inttypes.h>
#include <stdlib.h>

void note_cut(const Table *table, Mining *mining) {
    string_set_format(&mining->gaps,
                      "%s is cut off in line %" PRIu64 "; the rows before it are counted.",
                      table_name(table), table_line(table));
}

bool read_version(Span detail, const char *file, const char *row, uint64_t *minor, Error *error) {
    char *text = pair_text(detail, "format");
    char *rest;
    uint64_t major = strtoull(text, &rest, 10);
    *minor = *rest == '.' ? strtoull(rest + 1, NULL, 10) : 0;
    if (!text[0]) {
        fail(error, "the %s row names no format version", row);
    } else if (major == 0) {
        fail(error, "\"%.20s\" is not a format version", text);
    } else if (major > TRACE_MAJOR_VERSION) {
        fail(error,
             "the %s has format version %.20s, and this opscope reads up to version %d: use a "
             "newer opscope",
             file, text, TRACE_MAJOR_VERSION);
    }
    free(text);
    return major > 0 && major <= TRACE_MAJOR_VERSION;
}

Site *decode_site(Span detail, Mining *mining, Error *error) {
    char *name = pair_text(detail, "routine");
    char *label = pair_text(detail, "label");
    Stack stack = {0};
    Routine routine;
    Site *site = NULL;
    if (!routine_parse(name, &routine)) {
        fail(error, "the path names the unknown routine \"%.40s\"", name);
    } else if (stack_decode(detail, &stack, error)) {
        site = mining_site(mining, &stack, routine, label);
    }
    stack_free(&stack);
    free(name);
    free(label);
    return site;
}
