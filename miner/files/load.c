#include "miner/files/load.h"

#include "core/files/unwritten.h"
#include "miner/files/rows/layout.h"

#include <stdlib.h>
#include <unistd.h>

static const Layout *const layouts[] = {
    &trace_layout,
    &summary_layout,
    &tidy_layout,
};

static bool read_table(Table *table, Mining *mining, Error *error) {
    if (table_is_cut_within(table, trace_header())) {
        note_cut(table, mining);
        return true;
    }
    for (size_t i = 0; i < sizeof layouts / sizeof(Layout *); i++) {
        if (layouts[i]->recognises(table)) {
            return layouts[i]->read(table, mining, error);
        }
    }
    fail(error, "not an opscope trace: the header lacks the columns kind, process and detail, "
                "and is not that of a summary or a tidy trace either");
    return table_fail(table, error);
}

static bool explain_absence(const char *path, Error *error) {
    char *old = format_string("%s.old", path);
    if (access(path, F_OK) != 0 && access(old, F_OK) == 0) {
        fail(error,
             "%s: cannot open: the latest run recorded nothing there; %s is an earlier run's", path,
             old);
    }
    free(old);
    return false;
}

bool load_input(const char *path, Mining *mining, Error *error) {
    off_t length = -1;
    Text unwritten = {0};
    find_unwritten_rows(path, &length, &unwritten);
    if (unwritten.failed) {
        exit_without_memory();
    }
    Table *table = table_open(path, &(FileTail){(uint64_t)length, text_span(&unwritten)}, error);
    bool read = table || explain_absence(path, error);
    if (table) {
        string_set_add(&mining->inputs, table_name(table));
        read = read_table(table, mining, error);
        table_close(table);
    }
    text_free(&unwritten);
    return read;
}
