#include "miner/files/summary/summary_writer.h"

#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "miner/base/escape.h"
#include "miner/base/printing.h"
#include "miner/files/rows/coverage_rows.h"
#include "miner/files/summary/checkout.h"
#include "miner/files/summary/roster_rows.h"
#include "miner/files/summary/summary.h"
#include "miner/files/summary/summary_products.h"
#include "miner/findings/derive.h"
#include "miner/findings/names.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const Site *site;
    char *title;
    char *path;
    const ProductList *products; /* or NULL */
} Row;

/* `files` remembers each file's portable name, which takes system calls to find. */
static Site *portable_site(Mining *portable, const Site *site, Map *files) {
    Stack stack = {0};
    for (size_t i = 0; i < site->stack.count; i++) {
        const Frame *frame = &site->stack.frames[i];
        MapEntry *file = map_entry(files, fingerprint_bytes(frame->line > 0, span_of(frame->file)));
        if (!file->pointer) {
            Text name = {0};
            add_portable_file(frame, &name);
            file->pointer = text_release(&name);
        }
        if (!stack_push(&stack,
                        (FrameSource){frame->function, file->pointer, frame->module, frame->line,
                                      frame->offset, frame->code, frame->build_id})) {
            exit_without_memory();
        }
    }
    return mining_site(portable, &stack, site->routine, site->label);
}

/* Sites that differ only in their folders become one. `copies` leads from each tally to its copy's
 * site. */
static bool copy_portably(const Mining *mining, Mining *portable, Map *copies, Error *error) {
    Map files = {0};
    bool copied = true;
    for (size_t i = 0; i < mining->site_count && copied; i++) {
        const Site *site = mining->sites[i];
        Site *copy = portable_site(portable, site, &files);
        map_entry(copies, (uintptr_t)&site->tally)->pointer = copy;
        if (site->source) {
            site_add_source(copy, portable_site(portable, site->source, &files), site->source_lead);
        }
        copied = tally_add(&copy->tally, &site->tally, error);
    }
    map_free_with_pointers(&files);
    return copied;
}

/* Fills a map from site keys to ProductLists. */
static void list_products(const Across *across, const Map *copies, Map *lists) {
    for (size_t i = 0; i < across->count; i++) {
        const FirstCall *call = &across->calls[i];
        const Site *site = map_find(copies, (uintptr_t)call->tally)->pointer;
        product_list_add(map_item(lists, site->key, sizeof(ProductList)), call,
                         across_limit(across));
    }
}

static Row row_of(const Finding *finding, const Map *lists) {
    const Site *site = finding->site;
    Text title = {0};
    Text path = {0};
    add_site_title(finding, &title);
    site_encode(&site->stack, site->routine, site->label, &path);
    const MapEntry *list = map_find(lists, site->key);
    return (Row){site, text_release(&title), text_release(&path), list ? list->pointer : NULL};
}

/* Line 99 comes before line 100, so that shifting lines keeps the order. */
static int by_title(const void *left, const void *right) {
    const Row *a = left;
    const Row *b = right;
    int order = strverscmp(a->title, b->title);
    return order ? order : strcmp(a->path, b->path);
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Leaves `detail` empty for the next row. */
static void write_plain_row(const char *kind, Text *detail, FILE *out) {
    char *cell = text_release(detail);
    (void)fprintf(out, "%s,,0,0,0,,%s\n", kind, cell);
    free(cell);
}

static void write_texts(const char *kind, const StringSet *texts, FILE *out) {
    char **sorted = string_set_sorted(texts, by_text);
    for (size_t i = 0; i < texts->count; i++) {
        Text detail = {0};
        detail_add(&detail, "text", sorted[i]);
        write_plain_row(kind, &detail, out);
    }
    free((void *)sorted);
}

static void write_base_names(const char *kind, const StringSet *paths, FILE *out) {
    StringSet names = {0};
    for (size_t i = 0; i < paths->count; i++) {
        string_set_add(&names, base_name(paths->items[i]));
    }
    write_texts(kind, &names, out);
    string_set_free(&names);
}

static void write_start(const Mining *mining, bool with_times, FILE *out) {
    for (SummaryColumn column = 0; column < SUMMARY_COLUMN_COUNT; column++) {
        (void)fprintf(out, "%s%c", summary_column_names[column],
                      column + 1 < SUMMARY_COLUMN_COUNT ? ',' : '\n');
    }
    Text detail = {0};
    text_format(&detail, "format=%d.%d", TRACE_MAJOR_VERSION, SUMMARY_MINOR_VERSION);
    detail_add_number(&detail, "processes", mining->processes);
    encode_roster(&mining->roster, &detail);
    text_add(&detail, with_times ? " times=1" : "");
    text_add(&detail, mining->inexact ? " inexact=1" : "");
    const Elapsed *elapsed = &mining->elapsed;
    if (with_times && !elapsed->is_unknown) {
        detail_add_number(&detail, "began", elapsed->began);
        detail_add(&detail, "elapsed", total_digits(total_of(elapsed->program_ns)).text);
        detail_add(&detail, "span", total_digits(total_of(elapsed->span_ns)).text);
    }
    summary_add_run(summary_run(mining, with_times), &detail);
    encode_coverage(&mining->coverage, &detail);
    write_plain_row("start", &detail, out);

    write_base_names("program", &mining->programs, out);
    write_base_names("library", &mining->libraries, out);
    for (size_t i = 0; i < mining->roster.failure_count; i++) {
        encode_failure(&mining->roster.failures[i], &detail);
        write_plain_row("failure", &detail, out);
    }
    write_texts("gap", &mining->gaps, out);
    write_texts("note", &mining->notes, out);
}

static void write_site(const Row *row, bool is_source, bool with_times, FILE *out) {
    const Site *site = row->site;
    Text detail = {0};
    tally_encode(&site->tally, with_times, &detail);
    if (is_source) {
        text_format(&detail, " id=%016" PRIx64, site->key);
    }
    if (site->source) {
        text_format(&detail, " source=%016" PRIx64, site->source->key);
        detail_add_number(&detail, "source_lead", site->source_lead);
    }
    if (row->products) {
        summary_add_products(row->products, &detail);
    }
    Text line = {0};
    text_add(&line, "site,");
    add_csv_text(&line, row->title);
    text_format(&line, ",%" PRIu64 ",%s,%s,%s,%s\n", site->tally.calls,
                total_digits(site->tally.flops).text,
                total_digits(tally_whole_reusable(&site->tally)).text, row->path,
                text_string(&detail));
    line.failed |= detail.failed;
    write_text(&line, out);
    text_free(&detail);
}

static void write_sites(const Findings *findings, const Map *lists, bool with_times, FILE *out) {
    Row *rows = allocate(findings->site_count, sizeof *rows);
    Map sources = {0};
    for (size_t i = 0; i < findings->site_count; i++) {
        rows[i] = row_of(&findings->sites[i], lists);
        if (rows[i].site->source) {
            map_entry(&sources, rows[i].site->source->key);
        }
    }
    qsort(rows, findings->site_count, sizeof *rows, by_title);
    for (size_t i = 0; i < findings->site_count; i++) {
        write_site(&rows[i], map_find(&sources, rows[i].site->key) != NULL, with_times, out);
        free(rows[i].title);
        free(rows[i].path);
    }
    map_free(&sources);
    free(rows);
    Text detail = {0};
    detail_add_number(&detail, "sites", findings->site_count);
    write_plain_row("end", &detail, out);
}

bool summary_write(const Mining *mining, bool with_times, FILE *out, Error *error) {
    Mining portable = {.options = mining->options, .elapsed.is_unknown = true};
    Map copies = {0};
    Map lists = {0};
    bool copied = copy_portably(mining, &portable, &copies, error);
    if (copied && summary_run(mining, with_times) != 0) {
        list_products(&mining->across, &copies, &lists);
    }
    if (copied) {
        Findings findings;
        findings_derive(&portable, &findings);
        write_start(mining, with_times, out);
        write_sites(&findings, &lists, with_times, out);
        findings_free(&findings);
    }
    map_free(&copies);
    map_free_with_pointers(&lists);
    mining_free(&portable);
    return copied;
}
