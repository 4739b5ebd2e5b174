#include "miner/files/load.h"

#include "miner/files/layout.h"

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

bool load_input(const char *path, Mining *mining, Error *error) {
    Table *table = table_open(path, error);
    if (!table) {
        return false;
    }
    string_set_add(&mining->inputs, table_name(table));
    bool read = read_table(table, mining, error);
    table_close(table);
    return read;
}
