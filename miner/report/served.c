#include "miner/report/served.h"

#include "core/content/fingerprint.h"
#include "core/trace/frame_names.h"
#include "miner/base/units.h"

#include <stdlib.h>

enum { SHOWN_LINES = 10 };

/* The sites of one line and routine. */
typedef struct {
    char *name;
    uint64_t served, calls;
    Total saved_ns;
} ServedLine;

static int by_saving(const void *left, const void *right) {
    const ServedLine *a = left;
    const ServedLine *b = right;
    int order = (a->saved_ns < b->saved_ns) - (a->saved_ns > b->saved_ns);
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

void print_served(Terminal *terminal, const Findings *findings) {
    ServedLine *lines = allocate(findings->site_count + 1, sizeof *lines);
    size_t count = gather(findings, lines);
    qsort(lines, count, sizeof *lines, by_saving);
    if (count > 0) {
        terminal_heading(terminal, "Served from the cache");
    }
    for (size_t i = 0; i < count; i++) {
        if (i < SHOWN_LINES) {
            terminal_print(terminal, STYLE_GOOD, "%10s",
                           show_seconds((double)lines[i].saved_ns / 1e9).text);
            terminal_indent(terminal, terminal->column + 2);
            terminal_print(terminal, STYLE_BOLD, "%s", lines[i].name);
            terminal_print(terminal, STYLE_PLAIN, "  %s", show_count(lines[i].served).text);
            terminal_print(terminal, STYLE_PLAIN, " of %s call%s", show_count(lines[i].calls).text,
                           plural(lines[i].calls));
            terminal_newline(terminal);
        }
        free(lines[i].name);
    }
    if (count > SHOWN_LINES) {
        terminal_print(terminal, STYLE_DIM, "%12sand %s more", "",
                       show_count(count - SHOWN_LINES).text);
        terminal_newline(terminal);
    }
    free(lines);
}
