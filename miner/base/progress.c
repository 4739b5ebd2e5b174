#include "miner/base/progress.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "miner/base/units.h"

#include <stdio.h>
#include <unistd.h>

static const uint64_t QUIET_NS = 1000000000;
static const uint64_t REDRAW_NS = 100000000;

/* A line that wraps could not be erased. */
enum { MOST_NAME_BYTES = 32 };

/* One for the process, so that many small files count as one long read. */
static struct {
    uint64_t start; /* 0 until it is first asked */
    bool on_terminal;
    uint64_t next_draw;
    int width;
} progress;

static void add_short_name(Text *line, const char *name) {
    size_t start = line->length;
    text_add_printable(line, base_name(name));
    if (line->length > start + MOST_NAME_BYTES) {
        size_t end = start + MOST_NAME_BYTES;
        while (printable_length(line->data + end) == 0) {
            end--;
        }
        text_truncate(line, end);
        text_add(line, "...");
    }
}

static bool is_due(void) {
    if (progress.start == 0) {
        progress.start = clock_ns();
        progress.on_terminal = isatty(STDERR_FILENO);
        progress.next_draw = progress.start + QUIET_NS;
    }
    return progress.on_terminal && clock_ns() >= progress.next_draw;
}

/* Frees the line. */
static void draw(Text *line) {
    progress.width = (int)line->length > progress.width ? (int)line->length : progress.width;
    (void)fprintf(stderr, "\r%-*s", progress.width, text_string(line));
    progress.next_draw = clock_ns() + REDRAW_NS;
    text_free(line);
}

void progress_of_reading(const char *name, uint64_t bytes, uint64_t total) {
    if (!is_due()) {
        return;
    }
    Text line = {0};
    text_add(&line, "Reading ");
    add_short_name(&line, name);
    text_format(&line, ": %s", show_bytes((double)bytes).text);
    if (total > 0 && total >= bytes) {
        text_format(&line, " of %s (%d%%)", show_bytes((double)total).text,
                    (int)(100 * (double)bytes / (double)total));
    }
    draw(&line);
}

void progress_of_runs(uint64_t run, uint64_t total, const char *kind, bool shares_terminal) {
    if (!is_due() || run < 2) {
        return;
    }
    double each = (double)(clock_ns() - progress.start) / 1e9 / (double)(run - 1);
    Text line = {0};
    text_format(&line, "Run %s of %s (%s): about %s left", show_count(run).text,
                show_count(total).text, kind, show_seconds(each * (double)(total + 1 - run)).text);
    draw(&line);
    if (shares_terminal) {
        (void)fputc('\n', stderr);
        progress.width = 0;
    }
}

void progress_erase(void) {
    if (progress.width > 0) {
        (void)fprintf(stderr, "\r%*s\r", progress.width, "");
        progress.width = 0;
    }
}
