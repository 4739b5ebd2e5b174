#include "miner/report/report.h"

#include <errno.h>

const char *const TOPIC_NAMES[] = {"overview", "reuse", "structure", "shapes",
                                   "motifs",   "all",   NULL};

void print_notes_aside(StringSet notes) {
    for (size_t i = 0; i < notes.count; i++) {
        (void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, notes.items[i]);
    }
    string_set_free(&notes);
}

const char *cost_name(const Findings *findings) {
    return findings->mining->options.cost == COST_TIME ? "BLAS time" : "FLOPs";
}
