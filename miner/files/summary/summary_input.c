/* Adds the rows of a summary to the sites' tallies. */
#include "miner/files/rows/coverage_rows.h"
#include "miner/files/rows/layout.h"
#include "miner/files/summary/roster_rows.h"
#include "miner/files/summary/summary.h"
#include "miner/files/summary/summary_products.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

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
} SummaryRowKind;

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
} SummaryReader;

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

static bool check_format(const Table *table, Span detail, Error *error) {
    uint64_t minor;
    bool readable = read_version(detail, "summary", "start", &minor, error);
    for (SummaryColumn column = SUMMARY_CALLS; readable && column < SUMMARY_COLUMN_COUNT;
         column++) {
        readable = table_require(table, summary_column_names[column], error);
    }
    return readable;
}

static bool read_elapsed(Span detail, Elapsed *elapsed, Error *error) {
    Pairs pairs = {.detail = detail, .error = error};
    uint64_t began = pair_number(&pairs, "began");
    uint64_t length = pair_number(&pairs, "elapsed");
    Total span;
    if (pairs.failed || !parse_total(detail_value(detail, "span"), "span", &span, error)) {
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
    close_summary(reader);
    if (!check_format(reader->table, detail, error)) {
        return false;
    }
    reader->started = reader->open = true;
    reader->member = summary_member(detail, mining->processes);
    Pairs pairs = {.detail = detail, .error = error};
    uint64_t processes = pair_number(&pairs, "processes");
    mining->inexact |= pair_number(&pairs, "inexact") != 0;
    mining->has_summary = true;
    mining->has_untimed_summary |= pair_number(&pairs, "times") == 0;
    /* Up to format 1.1, `sight` is the minor version of the oldest trace. */
    read_coverage(detail,
                  detail_has(detail, "routines") ? SUMMARY_MINOR_VERSION
                                                 : pair_number(&pairs, "sight"),
                  &mining->coverage);
    return !pairs.failed && read_elapsed(detail, &mining->elapsed, error) &&
           add_count(&mining->processes, processes, "processes", error) &&
           read_summary_roster(detail, &reader->member, &mining->roster, &reader->identity, error);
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
    Pairs pairs = {.detail = detail, .error = error};
    Link link = {.source_id = detail_digest(detail, "source"),
                 .lead = pair_number(&pairs, "source_lead")};
    if (pairs.failed || !read_tally(cells, &tally, error) ||
        !add_count(&reader->mining->calls, tally.calls, "calls", error)) {
        return false;
    }
    link.site = decode_site(cells[SUMMARY_PATH], reader->mining, error);
    if (!link.site) {
        return false;
    }
    uint64_t id = detail_digest(detail, "id");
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
    Pairs pairs = {.detail = detail, .error = error};
    uint64_t stated = pair_number(&pairs, "sites");
    if (pairs.failed) {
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
static bool read_kind(Span cell, SummaryRowKind *kind, Error *error) {
    static const char *const names[KIND_UNKNOWN] = {"start",   "program", "library", "gap",
                                                    "failure", "note",    "site",    "end"};
    Span word = trimmed(cell);
    size_t letters = 0;
    while (letters < word.length && isalpha((unsigned char)word.data[letters])) {
        letters++;
    }
    *kind = (SummaryRowKind)find_keyword(word, names, KIND_UNKNOWN);
    return (letters > 0 && letters == word.length) ||
           fail(error, "\"%.*s\" is no kind of row", word.length < 20 ? (int)word.length : 20,
                word.data);
}

static bool read_row(void *context, const Span *cells, Error *error) {
    SummaryReader *reader = context;
    Span detail = cells[SUMMARY_DETAIL];
    SummaryRowKind kind;
    if (!read_kind(cells[SUMMARY_KIND], &kind, error)) {
        return false;
    }
    /* Only an end row's count shows that the last cell was not cut short. */
    if (table_lacks_newline(reader->table) &&
        (kind != KIND_END || detail_value(detail, "sites").length == 0)) {
        return fail(error, "the row is cut off");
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
    Mining *mining = reader->mining;
    StringSet *const texts[KIND_UNKNOWN + 1] = {[KIND_PROGRAM] = &mining->programs,
                                                [KIND_LIBRARY] = &mining->libraries,
                                                [KIND_GAP] = &mining->gaps,
                                                [KIND_NOTE] = &mining->notes};
    if (kind == KIND_GAP && detail_value(detail, "text").length == 0) {
        string_set_add(&mining->gaps, "A summary's input was incomplete.");
    } else if (texts[kind]) {
        collect_pair(detail, "text", texts[kind]);
    }
    return true;
}

static bool read_summary(Table *table, Mining *mining, Error *error) {
    SummaryReader reader = {.table = table, .mining = mining};
    table_select(table, summary_column_names, SUMMARY_COLUMN_COUNT);
    TableStatus status = table_read_rows(table, read_row, &reader, error);
    close_summary(&reader);
    if (status == TABLE_CUT) {
        note_cut(table, mining);
    } else if (reader.unfinished || !reader.started) {
        string_set_format(&mining->gaps, "%s has a summary with no end row: it was cut off.",
                          table_name(table));
    }
    return status != TABLE_ERROR;
}

static bool is_summary(const Table *table) {
    return table_has_column(table, "summary") && table_has_column(table, "detail");
}

const Layout summary_layout = {is_summary, read_summary};
