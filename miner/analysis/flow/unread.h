/* What the watched elements of a site's results say about all of them. */
#ifndef OPSCOPE_MINER_ANALYSIS_FLOW_UNREAD_H
#define OPSCOPE_MINER_ANALYSIS_FLOW_UNREAD_H

#include "miner/analysis/tally.h"

static const double UNREAD_CONFIDENCE = 0.95;

typedef struct {
    bool is_hardly_read;
    uint64_t watched, read, unknown; /* elements away from the diagonal and the edges */
    double most_read;                /* the largest share that this leaves likely */
    bool is_read[PLACE_COUNT];       /* every time that it was watched, and twice at least */
} Reading;

Reading reading_of(const Tally *tally);

/* Adds a watch row's pairs. */
void reading_add(Tally *tally, Span detail);

/* Sets the tally's waste of this kind, once all else is known. */
void reading_finish(Tally *tally);

#endif
