#include "miner/csv/progress.h"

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
    bool started;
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

void progress_show(const char *name, uint64_t bytes, uint64_t total) {
    if (!progress.started) {
        progress.started = true;
        progress.on_terminal = isatty(STDERR_FILENO);
        progress.next_draw = clock_ns() + QUIET_NS;
    }
    if (!progress.on_terminal || clock_ns() < progress.next_draw) {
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
    progress.width = (int)line.length > progress.width ? (int)line.length : progress.width;
    (void)fprintf(stderr, "\r%-*s", progress.width, text_string(&line));
    progress.next_draw = clock_ns() + REDRAW_NS;
    text_free(&line);
}

void progress_erase(void) {
    if (progress.width > 0) {
        (void)fprintf(stderr, "\r%*s\r", progress.width, "");
        progress.width = 0;
    }
}
