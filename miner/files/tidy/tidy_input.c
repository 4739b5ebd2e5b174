/* Gathers the rows of a tidy trace, and of its .sites file, into calls. */
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/base/units.h"
#include "miner/files/rows/coverage_rows.h"
#include "miner/files/rows/layout.h"
#include "miner/files/tidy/tidy.h"
#include "miner/files/tidy/tidy_calls.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { FIELD_COUNT = STAT_COUNT + SERIES_COUNT };

typedef struct {
    Table *table;
    Mining *mining;
    TidyCall *calls;
    size_t count;
    Map positions;  /* call -> index + 1 */
    Map names;      /* `site` cell -> TidyName */
    Map runs;       /* `run_id` cell -> number */
    Map last_steps; /* run and site -> step */
    bool steps_rise;
    TidyOperand *latest;
} TidyReader;

static uint64_t key_of(uint64_t key, Span cell) {
    return fingerprint_bytes(key, trimmed(cell));
}

/* FIELD_COUNT for a stat that is not ours. */
static uint32_t field_named(Span cell) {
    size_t stat = find_keyword(cell, stat_names, STAT_SEEN);
    return (uint32_t)(stat < STAT_SEEN
                          ? stat
                          : STAT_COUNT + find_keyword(cell, series_names, SERIES_COUNT));
}

static bool read_role(Span cell, Role *role, Error *error) {
    const char *const names[] = {role_name(ROLE_LHS), role_name(ROLE_RHS), role_name(ROLE_OUT)};
    *role = (Role)find_keyword(cell, names, ROLE_COUNT);
    return *role < ROLE_COUNT || refuse_cell(cell, "role", "not lhs, rhs or out", error);
}

static bool read_whole(Span cell, const char *column, uint64_t *value, Error *error) {
    return trimmed(cell).length > 0 ? trace_parse_number(cell, column, value, error)
                                    : fail(error, "%s is empty", column);
}

/* The layout names no routine. Its writer, rlx-opscope, multiplies 32-bit floats. */
static Site *site_of(TidyReader *reader, const Span *cells) {
    char *name = tidy_cell_string(trimmed(cells[TIDY_SITE]));
    char *label = tidy_cell_string(trimmed(cells[TIDY_DIST]));
    Stack stack = {0};
    if (!stack_push(&stack, (FrameSource){.function = name})) {
        exit_without_memory();
    }
    Site *site = mining_site(reader->mining, &stack, (Routine){FAMILY_GEMM, PRECISION_S}, label);
    free(name);
    free(label);
    return site;
}

static void start_call(TidyReader *reader, const Span *cells, uint64_t step, Shape shape) {
    TidyName *name = map_item(&reader->names, key_of(0, cells[TIDY_SITE]), sizeof *name);
    name->calls++;
    name->terms += (double)shape.m * (double)shape.k * (double)shape.n;
    MapEntry *run = map_entry(&reader->runs, key_of(0, cells[TIDY_RUN]));
    run->number = run->number ? run->number : reader->runs.count;
    Site *site = site_of(reader, cells);
    MapEntry *last_step = map_entry(&reader->last_steps, nonzero(mix(site->key, run->number)));
    reader->steps_rise &= step >= last_step->number;
    last_step->number = step;
    reader->calls = with_room(reader->calls, reader->count, sizeof *reader->calls);
    reader->calls[reader->count++] = (TidyCall){.site = site,
                                                .name = name,
                                                .run = run->number,
                                                .step = step,
                                                .line = table_line(reader->table),
                                                .shape = shape};
}

static TidyCall *find_call(TidyReader *reader, const Span *cells, uint64_t step, Shape shape) {
    uint64_t key =
        key_of(key_of(key_of(step, cells[TIDY_RUN]), cells[TIDY_DIST]), cells[TIDY_SITE]);
    MapEntry *position = map_entry(&reader->positions, key);
    if (position->number == 0) {
        start_call(reader, cells, step, shape);
        position->number = reader->count;
    }
    return &reader->calls[position->number - 1];
}

static bool check_index(uint32_t field, uint64_t index, Error *error) {
    uint64_t limit = field < STAT_COUNT ? 1 : UINT32_MAX;
    limit = field == STAT_COUNT + SERIES_HIST ? SKETCH_BINS : limit;
    limit = field == STAT_COUNT + SERIES_ELEMSIG ? SKETCH_PROBES : limit;
    return index < limit ||
           fail(error, "idx is %" PRIu64 ", and that of %s goes up to %" PRIu64, index,
                field < STAT_COUNT ? stat_names[field] : series_names[field - STAT_COUNT],
                limit - 1);
}

static bool read_row(void *context, const Span *cells, Error *error) {
    TidyReader *reader = context;
    static const TidyColumn whole[] = {TIDY_STEP, TIDY_M, TIDY_K, TIDY_N, TIDY_NUMEL};
    uint64_t numbers[TIDY_COLUMN_COUNT] = {0};
    for (size_t i = 0; i < sizeof whole / sizeof *whole; i++) {
        if (!read_whole(cells[whole[i]], tidy_column_names[whole[i]], &numbers[whole[i]], error)) {
            return false;
        }
    }
    Role role;
    if (!read_role(cells[TIDY_ROLE], &role, error)) {
        return false;
    }
    if (cells[TIDY_SITE].length == 0 || cells[TIDY_STAT].length == 0) {
        return fail(error, "%s is empty", cells[TIDY_SITE].length == 0 ? "site" : "stat");
    }
    Shape shape = {numbers[TIDY_M], numbers[TIDY_K], numbers[TIDY_N]};
    TidyCall *call = find_call(reader, cells, numbers[TIDY_STEP], shape);
    if (!same_shape(shape, call->shape)) {
        return fail(error, "M, K and N differ from those of the same call in line %" PRIu64,
                    call->line);
    }
    TidyOperand *operand = reader->latest = &call->operands[role];
    TidyValue value = {.field = field_named(cells[TIDY_STAT])};
    if (value.field == FIELD_COUNT) {
        return true;
    }
    if (!read_whole(cells[TIDY_IDX], "idx", &numbers[TIDY_IDX], error) ||
        !check_index(value.field, numbers[TIDY_IDX], error) ||
        !table_real(reader->table, cells[TIDY_VALUE], "value", &value.value, error)) {
        return false;
    }
    value.index = (uint32_t)numbers[TIDY_IDX];
    operand->elements = numbers[TIDY_NUMEL];
    operand->values = with_room(operand->values, operand->count, sizeof value);
    operand->values[operand->count++] = value;
    return true;
}

static bool read_rows(TidyReader *reader, Error *error) {
    for (TidyColumn column = 0; column < TIDY_COLUMN_COUNT; column++) {
        if (column != TIDY_BACKEND && !table_has_column(reader->table, tidy_column_names[column])) {
            fail(error, "the header of this tidy trace lacks the column %s",
                 tidy_column_names[column]);
            return table_fail(reader->table, error);
        }
    }
    table_select(reader->table, tidy_column_names, TIDY_COLUMN_COUNT);
    TableStatus status = table_read_rows(reader->table, read_row, reader, error);
    if (status == TABLE_CUT) {
        note_cut(reader->table, reader->mining);
        /* Half a sketch would pass for a changed operand. */
        if (reader->latest) {
            reader->latest->count = 0;
        }
    }
    return status != TABLE_ERROR;
}

static bool read_listed_site(void *names, const Span *cells, Error *error) {
    uint64_t flops = 0;
    TidyName *name = map_item(names, key_of(0, cells[0]), sizeof *name);
    name->is_listed = read_whole(cells[1], "flops", &flops, error);
    name->listed_flops = (double)flops;
    return name->is_listed;
}

static bool read_listed_flops(TidyReader *reader, Table *table, Error *error) {
    static const char *const columns[] = {"site", "flops"};
    if (!table_has_column(table, columns[0]) || !table_has_column(table, columns[1])) {
        fail(error, "the header lacks the columns site and flops");
        return table_fail(table, error);
    }
    table_select(table, columns, 2);
    TableStatus status = table_read_rows(table, read_listed_site, &reader->names, error);
    if (status == TABLE_CUT) {
        fail(error, "the file ends inside a row");
        return table_fail(table, error);
    }
    return status == TABLE_END;
}

/* Either alone is usual: the list may be partial, and the rows may have been filtered. */
static bool has_mismatched_names(const Map *names) {
    bool has_unlisted = false;
    bool has_unused = false;
    for (MapEntry *entry = NULL; (entry = map_next(names, entry));) {
        const TidyName *name = entry->pointer;
        has_unlisted |= !name->is_listed;
        has_unused |= name->calls == 0;
    }
    return has_unlisted && has_unused;
}

static bool read_sites_file(TidyReader *reader, Error *error) {
    char *path = format_string("%s" TIDY_SITES_SUFFIX, table_name(reader->table));
    Table *table = NULL;
    bool read = access(path, F_OK) != 0 || ((table = table_open(path, NULL, error)) &&
                                            read_listed_flops(reader, table, error));
    if (has_mismatched_names(&reader->names)) {
        string_set_format(&reader->mining->notes,
                          "%s names a site that has no rows, and lacks one that has. The FLOPs of "
                          "such a site are taken as 2*M*K*N.",
                          path);
    }
    table_close(table);
    free(path);
    return read;
}

static bool read_tidy(Table *table, Mining *mining, Error *error) {
    TidyReader reader = {.table = table, .mining = mining, .steps_rise = true};
    mining->roster.is_partial = true;
    read_coverage(span_of(""), 0, &mining->coverage); /* it says no more than the oldest trace */
    bool read = read_rows(&reader, error) && read_sites_file(&reader, error);
    uint64_t duplicates =
        read ? tidy_mine_calls(reader.calls, reader.count, reader.steps_rise, mining) : 0;
    if (duplicates > 0) {
        string_set_format(
            &mining->notes,
            "%s has %s row%s with the call, role, stat and idx of another, left out. Runs that "
            "are joined in one file need a run_id each.",
            table_name(table), show_count(duplicates).text, plural(duplicates));
    }
    for (size_t i = 0; i < reader.count; i++) {
        for (Role role = 0; role < ROLE_COUNT; role++) {
            free(reader.calls[i].operands[role].values);
        }
    }
    free(reader.calls);
    map_free(&reader.positions);
    map_free_with_pointers(&reader.names);
    map_free(&reader.runs);
    map_free(&reader.last_steps);
    return read;
}

static bool is_tidy(const Table *table) {
    return table_has_column(table, "run_id") || table_has_column(table, "stat");
}

const Layout tidy_layout = {is_tidy, read_tidy};
