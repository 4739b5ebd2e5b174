/* The lines whose calls the cache answered. */
#include "core/content/fingerprint.h"
#include "core/trace/frame_names.h"
#include "miner/report/sections.h"

#include <stdlib.h>

static const TableColumn SERVED_COLUMNS[] = {{"Saved", .style = STYLE_GOOD, .width = 10},
                                             {"Line", .style = STYLE_NAME, .at = 12},
                                             {"Served", .gap = 2}};
static const TableLayout SERVED = {COLUMNS(SERVED_COLUMNS), .more_at = 12};

/* The sites of one line and routine. */
typedef struct {
    char *name;
    uint64_t served, calls;
    Total saved_ns;
} ServedLine;

static int by_saving(const void *left, const void *right) {
    const ServedLine *a = left;
    const ServedLine *b = right;
    int order = FALLING(a->saved_ns, b->saved_ns);
    return order ? order : strcmp(a->name, b->name);
}

static size_t gather(const Findings *findings, ServedLine *lines) {
    Map places = {0};
    size_t count = 0;
    for (size_t i = 0; i < findings->site_count; i++) {
        const Site *site = findings->sites[i].site;
        if (site->tally.served == 0) {
            continue;
        }
        Text name = {0};
        stack_add_name(&site->stack, 0, &name);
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
    }
    map_free(&places);
    return count;
}

void add_served(Document *document, const Findings *findings) {
    ServedLine *lines = allocate(findings->site_count + 1, sizeof *lines);
    size_t count = gather(findings, lines);
    qsort(lines, count, sizeof *lines, by_saving);
    document_heading(document, "Served from the cache", NULL);
    document_table(document, &SERVED, DEFAULT_TOP);
    for (const ServedLine *line = lines; line < lines + count; line++) {
        if (document_entry(document)) {
            document_put(document, "%s", show_seconds((double)line->saved_ns / 1e9).text);
            document_put(document, "%s", line->name);
            document_put(document, "%s of %s", show_count(line->served).text,
                         show_counted(line->calls, "call").text);
        }
        free(line->name);
    }
    document_end_table(document, "%s", "");
    free(lines);
}
