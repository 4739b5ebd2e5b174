/* By line: the calls that opscope-run served, and how; and why it served no more. */
#include "core/content/fingerprint.h"
#include "core/trace/frame_names.h"
#include "miner/report/sections.h"

#include <stdlib.h>

enum { LINE_AT = 12 };

static const char *const WORDS[SERVICE_COUNT] = {
#define SERVICE(id, name, level, words) words,
#include "core/call/services.inc"
#undef SERVICE
};

static const TableColumn SERVED_COLUMNS[] = {{"Saved", .style = STYLE_GOOD, .width = 10},
                                             {"Line", .style = STYLE_NAME, .at = LINE_AT},
                                             {"Served", .gap = 2},
                                             {"How", .below = true, .at = LINE_AT}};
static const TableLayout SERVED = {COLUMNS(SERVED_COLUMNS), .more_at = LINE_AT, .noun = "line"};

/* The sites of one line and routine. */
typedef struct {
    char *name;
    uint64_t served, calls;
    uint64_t services[SERVICE_COUNT];
    Total saved_ns, ns;
} ServedLine;

static int by_time(const void *left, const void *right) {
    const ServedLine *a = left;
    const ServedLine *b = right;
    int order = FALLING(a->saved_ns + a->ns, b->saved_ns + b->ns);
    return order ? order : strcmp(a->name, b->name);
}

static size_t gather(const Findings *findings, bool with_reasons, ServedLine *lines) {
    Map places = {0};
    size_t count = 0;
    for (size_t i = 0; i < findings->site_count; i++) {
        const Site *site = findings->sites[i].site;
        if (site->tally.served == 0 && (!with_reasons || is_timed_only(site->routine))) {
            continue;
        }
        Text name = {0};
        const Frame *frame = findings->hot_lines[findings->sites[i].hot_line].frame;
        stack_add_name(frame ? &(Stack){(Frame *)frame, 1} : &site->stack, 0, &name);
        text_format(&name, " [%s]", routine_name(site->routine));
        MapEntry *place = map_entry(&places, fingerprint_bytes(0, text_span(&name)));
        if (!place->pointer) {
            lines[count].name = text_release(&name);
            place->pointer = &lines[count++];
        }
        text_free(&name);
        ServedLine *line = place->pointer;
        line->served += site->tally.served;
        line->calls += tally_working_calls(&site->tally);
        line->saved_ns += site->tally.served_ns;
        line->ns += with_reasons ? site->tally.ns : 0;
        for (Service service = 0; service < SERVICE_COUNT; service++) {
            line->services[service] += site->services[service];
        }
    }
    map_free(&places);
    return count;
}

/* Calls that are too small have no rows of their own. */
static void add_services(Prose *cell, ServedLine *line, bool with_reasons) {
    uint64_t explained = 0;
    for (Service service = 0; service < SERVICE_COUNT; service++) {
        explained += line->services[service];
    }
    line->services[SERVICE_TOO_SMALL] +=
        with_reasons && line->calls > explained ? line->calls - explained : 0;
    for (Service service = SERVICE_COUNT; service-- > 0;) {
        if (line->services[service] > 0) {
            if (cell->count > 0) {
                prose_break(cell);
            }
            prose_add(cell, is_served(service) ? STYLE_PLAIN : STYLE_DIM, "%s %s: %s",
                      show_count(line->services[service]).text,
                      is_served(service) ? "served" : "not served", WORDS[service]);
        }
    }
}

void add_served(Document *document, const Findings *findings, bool with_reasons) {
    ServedLine *lines = allocate(findings->site_count + 1, sizeof *lines);
    size_t count = gather(findings, with_reasons, lines);
    qsort(lines, count, sizeof *lines, by_time);
    document_heading(document, with_reasons ? "What was served" : "Served from the cache",
                     with_reasons ? "the lines with most time come first" : NULL);
    document_table(document, &SERVED, with_reasons ? 2 * DEFAULT_TOP : DEFAULT_TOP);
    for (ServedLine *line = lines; line < lines + count; line++) {
        if (document_entry(document)) {
            document_put(document, "%s",
                         line->served ? show_seconds((double)line->saved_ns / 1e9).text : "");
            document_put(document, "%s", line->name);
            document_put(document, "%s of %s", show_count(line->served).text,
                         show_counted(line->calls, "call").text);
            add_services(document_cell(document), line, with_reasons);
        }
        free(line->name);
    }
    document_end_table(document, "%s", "");
    free(lines);
}
