/* Which line of the user's should change, to remove a site's waste? */
#ifndef OPSCOPE_MINER_FINDINGS_EDITS_H
#define OPSCOPE_MINER_FINDINGS_EDITS_H

#include "miner/findings/findings.h"
#include "miner/findings/source_text.h"

/* What all the sites say about each call path. */
typedef struct {
    Sources *sources;
    Map callers;   /* a path from its outermost frame -> CallSubtree */
    Map functions; /* of the user's -> Function */
    Map siblings;  /* innermost frames, or a shape -> a Finding that has a frame of the user's */
    Map pools;     /* a worker's outermost frame -> Pool */
} Edits;

Edits edits_survey(const Findings *findings, Sources *sources);

/* Only the stack and the frame of the line that makes the site's calls. */
Edit line_of(const Edits *edits, const Site *site);

Edit edit_for(const Edits *edits, const Site *site, KindId kind);

/* The outermost function inside the edit's line under which several sites repeat, and nothing else
 * is. NULL where there is none, or the whole line repeats. */
const Frame *repeating_part(const Edits *edits, const Edit *edit);

void edits_free(Edits *edits);

/* Equal for one line of source, by whichever path it is reached. */
uint64_t line_key_of(const Frame *frame);

#endif
