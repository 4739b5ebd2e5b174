/* The lines of the source files that a trace names. */
#ifndef OPSCOPE_MINER_FINDINGS_SOURCE_TEXT_H
#define OPSCOPE_MINER_FINDINGS_SOURCE_TEXT_H

#include "core/base/map.h"
#include "core/trace/frame.h"

/* Starts zeroed but for `changed_after`. */
typedef struct {
    uint64_t changed_after; /* a file that changed after this time, if known, is another version */
    Map files;
} Sources;

/* Without its indentation; empty where it cannot be read. Valid until the sources are freed. */
const char *source_line(Sources *sources, const Frame *frame);

/* Whether the text of a line calls the frame's function by its name. */
bool line_calls(const char *text, const Frame *frame);

/* Whether the lines just above one mention a function without calling it, as `f = np.linalg.eig`.
 */
bool source_passes_function(Sources *sources, const Frame *line, const Frame *function);

typedef enum { LOOP_UNKNOWN, LOOP_NONE, LOOP_AROUND } Loop;

/* Whether the line has a loop around it, going by keywords and indentation. */
Loop source_loop(Sources *sources, const Frame *frame);

void sources_free(Sources *sources);

#endif
