#include "miner/report/report.h"

#include <errno.h>

void print_notes_aside(const Findings *findings) {
    for (size_t i = 0; i < findings->notes.count; i++) {
        (void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, findings->notes.items[i]);
    }
}

const char *cost_name(const Findings *findings) {
    return findings->mining->options.cost == COST_TIME ? "BLAS time" : "FLOPs";
}
