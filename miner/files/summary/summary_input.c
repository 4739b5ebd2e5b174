/* Adds the rows of a summary to the sites' tallies. */
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "miner/files/rows/coverage_rows.h"
#include "miner/files/rows/layout.h"
#include "miner/files/summary/roster_rows.h"
#include "miner/files/summary/summary.h"
#include "miner/files/summary/summary_products.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

typedef enum {
    KIND_START,
    KIND_PROGRAM,
    KIND_LIBRARY,
    KIND_GAP,
    KIND_FAILURE,
    KIND_NOTE,
    KIND_SITE,
    KIND_END,
    KIND_UNKNOWN
} Kind;

/* A site's source may come later in the file, so links wait for the end row. */
typedef struct {
    Site *site;
    uint64_t source_id;
    uint64_t lead;
} Link;

typedef struct {
    Table *table;
    Mining *mining;
    bool started, open, unfinished;
    uint64_t site_rows; /* this and the rest belong to the open summary */
    Member member;
    uint64_t identity; /* in the roster */
    Map sites_by_id;
    Link *links;
    size_t link_count;
    Text value;
} SummaryReader;

/* 0 where the key is absent. */
static uint64_t find_id(SummaryReader *reader, Span detail, const char *key) {
    bool found = detail_find(detail, key, &reader->value);
    return found ? nonzero(fingerprint_bytes(0, text_span(&reader->value))) : 0;
}

static void close_summary(SummaryReader *reader) {
    for (size_t i = 0; i < reader->link_count; i++) {
        const Link *link = &reader->links[i];
        const MapEntry *source = map_find(&reader->sites_by_id, link->source_id);
        if (source) {
            site_add_source(link->site, source->pointer, link->lead);
        }
    }
    free(reader->links);
    map_free(&reader->sites_by_id);
    reader->links = NULL;
    reader->link_count = 0;
    reader->site_rows = 0;
    reader->unfinished |= reader->open;
    reader->open = false;
}

static bool check_version(SummaryReader *reader, Span detail, Error *error) {
    detail_find(detail, "format", &reader->value);
    const char *version = text_string(&reader->value);
    uint64_t major = strtoull(version, NULL, 10);
    if (major > SUMMARY_MAJOR_VERSION) {
        return fail(error,
                    "the summary has format version %.20s, and this opscope reads up to version "
                    "%d: use a newer opscope",
                    version, SUMMARY_MAJOR_VERSION);
    }
    for (SummaryColumn column = SUMMARY_CALLS; column < SUMMARY_COLUMN_COUNT; column++) {
        if (!table_has_column(reader->table, summary_column_names[column])) {
            return fail(error, "the header lacks the column %s", summary_column_names[column]);
        }
    }
    return major > 0 || fail(error, "the start row names no format version");
}

static bool read_elapsed(SummaryReader *reader, Span detail, Error *error) {
    Elapsed *elapsed = &reader->mining->elapsed;
    uint64_t began;
    uint64_t length;
    Total span;
    if (!find_number(detail, "began", &reader->value, &began, error) ||
        !find_number(detail, "elapsed", &reader->value, &length, error)) {
        return false;
    }
    detail_find(detail, "span", &reader->value);
    if (!parse_total(text_span(&reader->value), "span", &span, error)) {
        return false;
    }
    RunClock *run = elapsed_run(elapsed, elapsed->runs.count + 1, began);
    run_clock_reach(run, began + length);
    run->span_ns += (double)span;
    elapsed->is_unknown |= length == 0;
    return true;
}

static bool start_summary(SummaryReader *reader, Span detail, Error *error) {
    Mining *mining = reader->mining;
    uint64_t processes;
    uint64_t times;
    uint64_t inexact;
    uint64_t sight;
    close_summary(reader);
    if (!check_version(reader, detail, error) ||
        !find_number(detail, "processes", &reader->value, &processes, error) ||
        !find_number(detail, "times", &reader->value, &times, error) ||
        !find_number(detail, "inexact", &reader->value, &inexact, error) ||
        !find_number(detail, "sight", &reader->value, &sight, error)) {
        return false;
    }
    reader->member = summary_member(detail, mining->processes);
    if (!read_elapsed(reader, detail, error) || !mining_count_processes(mining, processes, error) ||
        !read_summary_roster(detail, processes, &mining->roster, &reader->identity, error)) {
        return false;
    }
    reader->started = reader->open = true;
    mining->inexact |= inexact != 0;
    /* Up to format 1.1, `sight` is the minor version of the oldest trace. */
    read_coverage(detail, detail_has(detail, "routines") ? SUMMARY_MINOR_VERSION : sight,
                  &mining->coverage);
    mining->has_summary = true;
    mining->has_untimed_summary |= !times;
    return true;
}

static bool read_tally(const Span *cells, Tally *tally, Error *error) {
    Total reusable;
    if (!trace_parse_number(cells[SUMMARY_CALLS], "calls", &tally->calls, error) ||
        !parse_total(cells[SUMMARY_FLOPS], "flops", &tally->flops, error) ||
        !parse_total(cells[SUMMARY_REUSABLE], "reusable_flops", &reusable, error) ||
        !tally_decode(cells[SUMMARY_DETAIL], tally, error)) {
        return false;
    }
    if (tally->calls == 0 || cells[SUMMARY_FLOPS].length == 0) {
        return fail(error, "the site row lacks its calls or flops");
    }
    /* A spreadsheet keeps 15 digits. */
    double parts = (double)tally_whole_reusable(tally);
    return fabs((double)reusable - parts) <= 1e-14 * parts ||
           fail(error, "reusable_flops is not the sum of its parts in detail; was the row edited?");
}

static bool read_site(SummaryReader *reader, const Span *cells, Error *error) {
    Span detail = cells[SUMMARY_DETAIL];
    Tally tally = {0};
    Link link = {.source_id = find_id(reader, detail, "source")};
    if (!read_tally(cells, &tally, error) ||
        !mining_count_calls(reader->mining, tally.calls, error) ||
        !find_number(detail, "source_lead", &reader->value, &link.lead, error)) {
        return false;
    }
    link.site = decode_site(cells[SUMMARY_PATH], reader->mining, error);
    if (!link.site) {
        return false;
    }
    uint64_t id = find_id(reader, detail, "id");
    if (id) {
        map_entry(&reader->sites_by_id, id)->pointer = link.site;
    }
    if (link.source_id) {
        reader->links = with_room(reader->links, reader->link_count, sizeof link);
        reader->links[reader->link_count++] = link;
    }
    reader->site_rows++;
    summary_read_products(detail, &reader->member, &tally, link.site, &reader->mining->across);
    return tally_add(&link.site->tally, &tally, error);
}

static bool end_summary(SummaryReader *reader, Span detail, Error *error) {
    uint64_t stated;
    if (!find_number(detail, "sites", &reader->value, &stated, error)) {
        return false;
    }
    if (stated != reader->site_rows) {
        return fail(error,
                    "the end row counts %" PRIu64 " sites and the summary has %" PRIu64
                    "; were rows added or removed? Save it again",
                    stated, reader->site_rows);
    }
    reader->open = false;
    close_summary(reader);
    return true;
}

/* In any case, and with spaces around it. Text that is no word is refused, so that a damaged gap
 * row is not skipped as a later version's kind. */
static bool read_kind(Span cell, Kind *kind, Error *error) {
    static const char *const names[KIND_UNKNOWN] = {"start",   "program", "library", "gap",
                                                    "failure", "note",    "site",    "end"};
    Text word = {0};
    text_append(&word, cell);
    const char *start = text_string(&word) + strspn(text_string(&word), " ");
    size_t length = 0;
    while (isalpha((unsigned char)start[length])) {
        length++;
    }
    const char *end = start + length + strspn(start + length, " ");
    for (*kind = 0; *kind < KIND_UNKNOWN; ++*kind) {
        if (strlen(names[*kind]) == length && strncasecmp(start, names[*kind], length) == 0) {
            break;
        }
    }
    bool is_word = (length > 0 && end == word.data + word.length) ||
                   fail(error, "\"%.20s\" is no kind of row", start);
    text_free(&word);
    return is_word;
}

static bool read_row(SummaryReader *reader, const Span *cells, Error *error) {
    Span detail = cells[SUMMARY_DETAIL];
    Kind kind;
    if (!read_kind(cells[SUMMARY_KIND], &kind, error)) {
        return false;
    }
    if (kind == KIND_START) {
        return start_summary(reader, detail, error);
    }
    if (!reader->open) {
        return fail(error, "no start row comes before this one; were rows removed or sorted?");
    }
    if (kind == KIND_SITE) {
        return read_site(reader, cells, error);
    }
    if (kind == KIND_FAILURE) {
        return read_summary_failure(detail, reader->identity, &reader->mining->roster, error);
    }
    if (kind == KIND_END) {
        return end_summary(reader, detail, error);
    }
    detail_find(detail, "text", &reader->value);
    const char *text = text_string(&reader->value);
    if (kind == KIND_GAP) {
        string_set_add(&reader->mining->gaps, text[0] ? text : "A summary's input was incomplete.");
    } else if (kind == KIND_NOTE && text[0]) {
        string_set_add(&reader->mining->notes, text);
    } else if (kind == KIND_PROGRAM && text[0]) {
        string_set_add(&reader->mining->programs, text);
    } else if (kind == KIND_LIBRARY && text[0]) {
        string_set_add(&reader->mining->libraries, text);
    }
    return true;
}

/* Only an end row shows that its last cell was not cut short. */
static bool is_whole_without_newline(SummaryReader *reader, const Span *cells) {
    Error ignored;
    uint64_t stated;
    Kind kind;
    return read_kind(cells[SUMMARY_KIND], &kind, &ignored) && kind == KIND_END &&
           find_number(cells[SUMMARY_DETAIL], "sites", &reader->value, &stated, &ignored) &&
           reader->value.length > 0 && stated == reader->site_rows;
}

static TableStatus read_rows(SummaryReader *reader, Error *error) {
    const Span *cells = NULL;
    TableStatus status;
    while ((status = table_next(reader->table, &cells, error)) == TABLE_ROW ||
           status == TABLE_LAST_ROW) {
        if (status == TABLE_LAST_ROW && !is_whole_without_newline(reader, cells)) {
            return TABLE_CUT;
        }
        if (!read_row(reader, cells, error)) {
            table_fail(reader->table, error);
            return TABLE_ERROR;
        }
    }
    return status;
}

static bool read_summary(Table *table, Mining *mining, Error *error) {
    SummaryReader reader = {.table = table, .mining = mining};
    table_select(table, summary_column_names, SUMMARY_COLUMN_COUNT);
    TableStatus status = read_rows(&reader, error);
    close_summary(&reader);
    if (status == TABLE_CUT) {
        note_cut(table, mining);
    } else if (reader.unfinished || !reader.started) {
        Text gap = {0};
        text_format(&gap, "%s has a summary with no end row: it was cut off.", table_name(table));
        string_set_add(&mining->gaps, text_string(&gap));
        text_free(&gap);
    }
    text_free(&reader.value);
    return status != TABLE_ERROR;
}

static bool is_summary(const Table *table) {
    return table_has_column(table, "summary") && table_has_column(table, "detail");
}

const Layout summary_layout = {is_summary, read_summary};
