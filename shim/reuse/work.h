/* What a look at a call has taken, or would take, in the units that the budget prices. */
#ifndef OPSCOPE_SHIM_REUSE_WORK_H
#define OPSCOPE_SHIM_REUSE_WORK_H

#include <stdint.h>

typedef struct {
    uint64_t hashed_bytes;
    uint64_t digested_bytes;
    uint64_t remembered_lines;
    uint64_t followed_elements;
} Work;

#endif
