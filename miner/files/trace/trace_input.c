/* Turns the rows of a trace into records. */
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/sketch_detail.h"
#include "miner/analysis/flow/unread.h"
#include "miner/analysis/pass/in_order.h"
#include "miner/base/units.h"
#include "miner/files/rows/coverage_rows.h"
#include "miner/files/rows/layout.h"
#include "miner/files/trace/time_rows.h"
#include "miner/files/trace/trace_feed.h"
#include "miner/files/trace/traced_run.h"

#include <inttypes.h>
#include <stdlib.h>

/* A site as one process numbered it. */
typedef struct {
    Stream *stream;
    Factors latest; /* a row leaves out a sample that is the same as before */
} SiteEntry;

typedef struct {
    uint64_t sequence;
    uint64_t burst;
    ThreadClock *clock; /* which the run owns; or NULL */
} ThreadEntry;

typedef struct {
    ProcessHistory *process;
    Map sites;     /* id -> SiteEntry */
    Map threads;   /* thread -> ThreadEntry */
    Map libraries; /* id -> Library, which the mining owns, as it does the load */
    ProcessLoad *load;
    InOrder order;
    TracedRun run;
    uint64_t rows_of_calls;
    bool has_worked, ended;
} ProcessEntry;

typedef struct {
    Table *table;
    Mining *mining;
    Map processes; /* process -> ProcessEntry */
    uint64_t started, unfinished;
    bool is_cut;
    bool awaits_exit;         /* a launcher has said that it added its program's status */
    const Products *products; /* of the latest row's process */
    TracedRun latest_run;     /* of the latest process row, which a run row refers to */
} TraceReader;

static void close_process(TraceReader *reader, ProcessEntry *entry) {
    reader->unfinished += !entry->ended;
    in_order_drain(&entry->order, reader->mining);
    process_free(entry->process);
    map_free_with_pointers(&entry->sites);
    map_free_with_pointers(&entry->threads);
    map_free(&entry->libraries);
    free(entry);
}

/* A number that is used again, as in traces joined with cat, starts a new process. */
static bool start_process(TraceReader *reader, const TraceRow *row, Error *error) {
    MapEntry *slot = map_entry(&reader->processes, nonzero(row->process + 1));
    if (slot->pointer) {
        close_process(reader, slot->pointer);
    }
    ProcessEntry *entry = allocate(1, sizeof *entry);
    entry->process = process_new();
    slot->pointer = entry;
    reader->products = NULL;
    reader->started++;
    Mining *mining = reader->mining;
    entry->process->number = mining->processes;
    collect_pair(row->detail, "program", &mining->programs);
    mining->was_watched |= span_is(detail_value(row->detail, "watch"), "1");
    uint64_t minor;
    if (!read_version(row->detail, "trace", "process", &minor, error) ||
        !read_traced_run(row, mining, &entry->run, error)) {
        return false;
    }
    read_coverage(row->detail, minor, &mining->coverage);
    entry->process->member = entry->run.member;
    entry->load = surroundings_add_process(&mining->surroundings);
    entry->load->host = detail_digest(row->detail, "host");
    entry->load->is_rank =
        entry->run.member.is_rank && detail_integer(row->detail, "ranks", 10) != 1;
    reader->latest_run = entry->run;
    return true;
}

static bool define_site(TraceReader *reader, ProcessEntry *process, const TraceRow *row,
                        Error *error) {
    if (row->id == 0 || map_find(&process->sites, row->id)) {
        return fail(error, "the site row needs an id that its process has not used");
    }
    Site *site = decode_site(row->detail, reader->mining, error);
    if (!site) {
        return false;
    }
    SiteEntry *entry = map_item(&process->sites, row->id, sizeof *entry);
    entry->stream = process_stream(process->process, site);
    return read_site_library(row->detail, &process->libraries, process->load, site, error);
}

static ThreadEntry *thread_of(ProcessEntry *process, const TraceRow *row) {
    ThreadEntry *thread = map_item(&process->threads, nonzero(row->thread), sizeof *thread);
    if (process->run.clock && !thread->clock) {
        thread->clock = run_clock_add_thread(process->run.clock);
    }
    return thread;
}

static uint64_t burst_of(TraceReader *reader, ThreadEntry *thread, const TraceRow *row) {
    if (thread->burst == 0 || row->sequence != thread->sequence + 1) {
        thread->burst = ++reader->mining->bursts;
    }
    thread->sequence = row->sequence;
    return thread->burst;
}

static bool update_factor(Factors *factors, Role role, uint64_t digest, const SampleCell *cell,
                          Error *error) {
    if (cell->present) {
        factors->samples[role] = cell->sample;
    } else if (digest != factors->digests[role]) {
        return fail(error, "%s has changed but %s_sample is empty; were rows removed or sorted?",
                    role_name(role), role_name(role));
    }
    factors->digests[role] = digest;
    return true;
}

static Site *site_with_id(const ProcessEntry *process, uint64_t id) {
    const MapEntry *found = id ? map_find(&process->sites, id) : NULL;
    return found ? ((const SiteEntry *)found->pointer)->stream->site : NULL;
}

static bool read_call(TraceReader *reader, ProcessEntry *process, SiteEntry *site,
                      const TraceRow *row, Error *error) {
    Shape shape = {row->m, row->k, row->n};
    uint64_t flags = fingerprint_bytes(0, row->flags);
    site->latest.form = fingerprint_shape(flags, shape);
    CallRecord call = {.shape = shape,
                       .flops = row->flops,
                       .ns = row->ns,
                       .thread = row->thread,
                       .sequence = row->sequence,
                       .burst = burst_of(reader, thread_of(process, row), row),
                       .factors = &site->latest,
                       .flags = flags,
                       .product = row->product,
                       .witnessed = row->witnessed != 0,
                       .weight = row->weight,
                       .drawn = row->drawn,
                       .start = row->start,
                       .copies = {row->equal_rows, row->equal_columns},
                       .delta = row->delta,
                       .reused = row->reused,
                       .delta_weight = row->delta_weight};
    /* The letters follow "row " or "col ". */
    for (size_t at = 4; at < 4 + FACTOR_COUNT && at < row->flags.length; at++) {
        call.is_transposed[at - 4] = is_general_product(site->stream->site->routine) &&
                                     (row->flags.data[at] == 'T' || row->flags.data[at] == 'C');
    }
    if (row->detail.length > 0 && !call_detail_decode(row->detail, &call.detail, error)) {
        return false;
    }
    if (!has_samples(&call)) {
        site->latest.digests[ROLE_LHS] = row->lhs;
        site->latest.digests[ROLE_RHS] = row->rhs;
    } else if (!update_factor(&site->latest, ROLE_LHS, row->lhs, &row->lhs_sample, error) ||
               !update_factor(&site->latest, ROLE_RHS, row->rhs, &row->rhs_sample, error)) {
        return false;
    }
    const Site *other = site_with_id(process, call.detail.transpose_of);
    call.transposed_site = other ? &other->stack : NULL;
    if (call.detail.factoring_flops > call.flops) {
        return fail(error, "a call row's factoring is more than its flops");
    }
    if (process->run.clock && process->threads.count > 1) {
        in_order_add(&process->order, reader->mining, site->stream, &call);
    } else {
        mining_add_call(reader->mining, site->stream, &call);
    }
    return true;
}

static bool read_sketch(TraceReader *reader, const ProcessEntry *process, Site *site,
                        const TraceRow *row, Error *error) {
    SketchRecord record = {.shape = {row->m, row->k, row->n},
                           .process = process->process->number,
                           .thread = row->thread,
                           .sequence = row->sequence,
                           .sketch = sketch_empty()};
    if (!sketch_decode(row->detail, &record.role, &record.sketch, error)) {
        sketch_free(&record.sketch);
        return false;
    }
    mining_add_sketch(reader->mining, site, &record);
    return true;
}

static bool read_served(Site *site, const TraceRow *row, Error *error) {
    Pairs pairs = {.detail = row->detail, .error = error};
    uint64_t calls = pair_number(&pairs, "calls");
    uint64_t missed = pair_number(&pairs, "missed");
    Span how = detail_value(row->detail, "how");
    for (Service service = 0; service < SERVICE_COUNT; service++) {
        site->services[service] += span_is(how, SERVICES[service].name) ? calls + missed : 0;
    }
    site->tally.served_ns += pair_number(&pairs, "saved");
    return !pairs.failed && add_count(&site->tally.served, calls, "served calls", error);
}

static bool read_clock(ProcessEntry *process, const TraceRow *row, Error *error) {
    ClockDetail reading = {0};
    if (!numbers_decode(CLOCK_KEYS, row->detail, &reading, error)) {
        return false;
    }
    if (process->run.clock) {
        uint64_t at = time_of(&process->run, row);
        thread_clock_add_reading(thread_of(process, row)->clock, at, &reading);
        process_load_add_reading(process->load, at, &reading);
    }
    return true;
}

static bool read_between(Mining *mining, const ProcessEntry *process, const TraceRow *row,
                         Error *error) {
    Interlude time = {0};
    if (!numbers_decode(INTERLUDE_KEYS, row->detail, &time, error)) {
        return false;
    }
    mining_add_interlude(mining, site_with_id(process, time.after), site_with_id(process, row->id),
                         &time);
    return true;
}

static Walk walk_named(Span flags) {
    Walk walk = WALK_COUNT - 1;
    while (walk > WALK_PLAIN && !span_is(flags, WALK_NAMES[walk])) {
        walk--;
    }
    return walk;
}

/* A side that varies goes to the middle between two powers of two, so that such rows add up. */
static CountRecord count_of_row(const TraceRow *row) {
    CountRecord count = {{row->m, row->k, row->n}, row->calls, row->flops, row->ns, 0};
    Span letters = detail_value(row->detail, "varying");
    for (size_t i = 0; i < SHAPE_SIDES; i++) {
        uint64_t *side = shape_side(&count.shape, i);
        if (memchr(letters.data, SIDE_SETS[1 << i][0], letters.length)) {
            count.varying |= 1U << i;
            *side = *side <= 2 ? *side : (uint64_t)3 << (62 - __builtin_clzll(*side - 1));
        }
    }
    return count;
}

static bool read_at_site(TraceReader *reader, ProcessEntry *process, const TraceRow *row,
                         Error *error) {
    const MapEntry *found = row->id ? map_find(&process->sites, row->id) : NULL;
    if (!found) {
        return fail(error, "no earlier row defines site %" PRIu64 "; were rows removed or sorted?",
                    row->id);
    }
    SiteEntry *site = found->pointer;
    if (is_timed_only(site->stream->site->routine) != (row->kind == ROW_TIMED) &&
        row->kind != ROW_SERVED) {
        return fail(error, "a %s row cannot be of the routine %s", row_kind_names[row->kind],
                    routine_name(site->stream->site->routine));
    }
    if (!add_count(&reader->mining->calls, row->calls, "calls", error)) {
        return false;
    }
    if (row->flops > 0) {
        stream_note_worker(site->stream, row->thread);
        if (!process->has_worked &&
            !add_working_run(&process->run, &reader->mining->roster, error)) {
            return false;
        }
        process->has_worked = true;
    }
    if (process->run.clock) {
        uint64_t start = time_of(&process->run, row);
        thread_clock_add_calls(thread_of(process, row)->clock, &site->stream->site->tally, row->ns,
                               start > 0 ? start + row->ns : 0);
    }
    if (row->kind == ROW_CALL) {
        return read_call(reader, process, site, row, error);
    }
    if (row->kind == ROW_SKETCH) {
        return read_sketch(reader, process, site->stream->site, row, error);
    }
    if (row->kind == ROW_SERVED) {
        return read_served(site->stream->site, row, error);
    }
    if (row->kind == ROW_WATCH) {
        reading_add(&site->stream->site->tally, row->detail);
    }
    if (row->kind == ROW_COUNT) {
        CountRecord count = count_of_row(row);
        mining_add_count(site->stream, &count);
    }
    if (row->kind == ROW_TIMED) {
        CountRecord count = count_of_row(row);
        mining_add_timed(site->stream->site, &count, walk_named(row->flags));
    }
    return true;
}

static void note_gap(TraceReader *reader, const TraceRow *row) {
    char *cause = pair_text(row->detail, "text");
    string_set_format(&reader->mining->gaps, "%s lacks calls: %s.", table_name(reader->table),
                      cause[0] ? cause : "the shim lost some");
    free(cause);
}

static bool read_in_process(TraceReader *reader, const TraceRow *row, Error *error) {
    const MapEntry *found = map_find(&reader->processes, nonzero(row->process + 1));
    if (!found) {
        return fail(error,
                    "no earlier row starts process %" PRIu64 "; were rows removed or sorted?",
                    row->process);
    }
    ProcessEntry *process = found->pointer;
    reader->products = &process->process->products;
    /* Rows after an end marker, as after a failed exec, need another. */
    process->ended = row->kind == ROW_END || row->kind == ROW_GAP;
    process->rows_of_calls += row->kind == ROW_CALL || row->kind == ROW_COUNT;
    extend_run(&process->run, row);
    switch (row->kind) {
    case ROW_CLOCK:
        return read_clock(process, row, error);
    case ROW_SITE:
        return define_site(reader, process, row, error);
    case ROW_LIBRARY:
        return read_library(row, &process->libraries, reader->mining, error);
    case ROW_BETWEEN:
        return read_between(reader->mining, process, row, error);
    case ROW_NOTE:
        collect_pair(row->detail, "text", &reader->mining->notes);
        return true;
    case ROW_GAP:
        note_gap(reader, row);
        return true;
    case ROW_END:
        in_order_drain(&process->order, reader->mining);
        process_rest(process->process);
        if (process->rows_of_calls < row->sequence) {
            string_set_format(&reader->mining->gaps, "%s lacks calls: rows were removed from it.",
                              table_name(reader->table));
        }
        return true;
    default:
        return read_at_site(reader, process, row, error);
    }
}

static bool read_run(TraceReader *reader, const TraceRow *row, Error *error) {
    if (detail_has(row->detail, "launcher")) {
        reader->awaits_exit = true;
    } else if (detail_has(row->detail, "status") || detail_has(row->detail, "signal")) {
        reader->awaits_exit = false;
    }
    extend_run(&reader->latest_run, row);
    return read_traced_exit(row->detail, &reader->latest_run, &reader->mining->roster, error);
}

static bool read_row(TraceReader *reader, const TraceRow *row, Error *error) {
    if (row->kind == ROW_PROCESS) {
        return start_process(reader, row, error);
    }
    if (row->kind == ROW_RUN) {
        return read_run(reader, row, error);
    }
    if (row->kind == ROW_MACHINE) {
        return read_machine(row, reader->mining, error);
    }
    if (row->kind == ROW_PROFILE) {
        return read_profile(row->detail, &reader->mining->profile, error);
    }
    if (row->kind == ROW_GAP && row->process == 0) {
        note_gap(reader, row);
        return true;
    }
    return read_in_process(reader, row, error);
}

static bool read_batch(TraceReader *reader, const RowBatch *batch, Error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        const TraceRow *row = &batch->rows[i];
        /* A row is fetched from memory early, and then its fingerprint's slot. */
        for (size_t at = 0; i + ROWS_AHEAD < batch->count && at < sizeof *row; at += CACHE_LINE) {
            __builtin_prefetch((const char *)(row + ROWS_AHEAD) + at);
        }
        if (reader->products && i + ROWS_AHEAD / 2 < batch->count) {
            products_prefetch(reader->products, row[ROWS_AHEAD / 2].product);
        }
        if (!read_row(reader, row, error)) {
            return fail_at(error, table_name(reader->table), batch->lines[i]);
        }
    }
    return batch->status != TABLE_ERROR || fail(error, "%s", batch->error.message);
}

static bool read_rows(TraceReader *reader, Error *error) {
    TraceFeed *feed = trace_feed_open(reader->table);
    TableStatus status = TABLE_ROW;
    while (status == TABLE_ROW) {
        const RowBatch *batch = trace_feed_next(feed);
        status = read_batch(reader, batch, error) ? batch->status : TABLE_ERROR;
    }
    trace_feed_close(feed);
    reader->is_cut = status == TABLE_CUT || (status != TABLE_ERROR && reader->awaits_exit);
    if (reader->is_cut) {
        note_cut(reader->table, reader->mining);
    }
    return status != TABLE_ERROR;
}

static void note_unfinished(const TraceReader *reader) {
    static const char causes[] =
        "was killed, is still running or could not write, or the file was cut";
    const char *name = table_name(reader->table);
    StringSet *gaps = &reader->mining->gaps;
    if (reader->started == 0) {
        string_set_format(gaps, "%s has a header and no process.", name);
    } else if (reader->started == 1) {
        string_set_format(gaps, "%s has no end marker: the program %s.", name, causes);
    } else {
        string_set_format(gaps, "%s has no end marker for %s of its %s processes: each %s.", name,
                          show_count(reader->unfinished).text, show_count(reader->started).text,
                          causes);
    }
}

static bool read_trace(Table *table, Mining *mining, Error *error) {
    TraceReader reader = {.table = table, .mining = mining};
    bool read = read_rows(&reader, error);
    for (MapEntry *entry = NULL; (entry = map_next(&reader.processes, entry));) {
        close_process(&reader, entry->pointer);
    }
    if ((reader.unfinished > 0 || reader.started == 0) && !reader.is_cut) {
        note_unfinished(&reader);
    }
    map_free(&reader.processes);
    return read;
}

static bool is_trace(const Table *table) {
    return table_has_column(table, "kind") && table_has_column(table, "process") &&
           table_has_column(table, "detail");
}

const Layout trace_layout = {is_trace, read_trace};
