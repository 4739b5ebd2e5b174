#include "miner/files/layout.h"

#include <inttypes.h>

void note_cut(const Table *table, Mining *mining) {
    Text gap = {0};
    text_format(&gap, "%s is cut off in line %" PRIu64 "; the rows before it are counted.",
                table_name(table), table_line(table));
    string_set_add(&mining->gaps, text_string(&gap));
    text_free(&gap);
}
