/* What a run took from the system, and whether it wrote files. */
#ifndef OPSCOPE_MINER_TRIAL_FOOTPRINT_H
#define OPSCOPE_MINER_TRIAL_FOOTPRINT_H

#include <stdbool.h>
#include <sys/resource.h>

typedef struct {
    double kernel_seconds;
    double page_faults;
    bool has_written; /* to a disk, or in the current folder */
} Footprint;

typedef struct {
    struct rusage before;
    int folder_events;
} FootprintWatch;

FootprintWatch footprint_begin(void);

/* Once the run's processes have been waited for. */
Footprint footprint_end(const FootprintWatch *watch);

#endif
