/* From samples to elapsed time at each place in each file of code.
 *
 * Threads that run at once share that time. Those of a BLAS or another pool spin beside the thread
 * that does the work, so they get only what is left. */
#ifndef OPSCOPE_MINER_SAMPLER_CODE_TIMES_H
#define OPSCOPE_MINER_SAMPLER_CODE_TIMES_H

#include "core/base/map.h"
#include "miner/sampler/events.h"

typedef struct {
    char *path;
    uint64_t inode;
    double ns;
    Map ns_by_offset; /* in the file, plus 1 */
} CodeFile;

/* A zeroed one is empty. */
typedef struct {
    Map files;     /* -> CodeFile */
    Map processes; /* -> their mappings */
    Map workers;   /* thread -> whether it was last seen outside the pools' code */
    struct PlacedSample *step;
    size_t step_count;
    uint64_t step_end;
    double ns;
} CodeTimes;

/* Its context is a CodeTimes. */
EventHandler code_times_add;

void code_times_finish(CodeTimes *times);
void code_times_free(CodeTimes *times);

#endif
