/* The processors that this process may use, and how fast one of them is. */
#ifndef OPSCOPE_CORE_MACHINE_MACHINE_H
#define OPSCOPE_CORE_MACHINE_MACHINE_H

#include "core/base/error.h"
#include "core/base/text.h"

/* The widest vector instructions of an x86 processor, or of a library's kernels. A processor
 * that has only the first AVX counts as having SSE. */
typedef enum {
    VECTORS_UNKNOWN,
    VECTORS_SSE,
    VECTORS_AVX,
    VECTORS_AVX2,
    VECTORS_AVX512,
    VECTOR_LEVEL_COUNT
} VectorLevel;

/* A figure that is unknown is 0. */
typedef struct {
    uint64_t processors;    /* by its affinity */
    uint64_t quota;         /* of its control groups, in thousandths of a processor; 0 for none */
    uint64_t shares_cores;  /* 1 where two processors are one core */
    uint64_t vectors;       /* a VectorLevel */
    uint64_t flops_per_us;  /* one core's peak, in double precision */
    uint64_t cycles_per_us; /* likewise its clock */
} Machine;

/* Takes a fifth of a millisecond, and does floating-point work. `root` is empty but in tests. */
Machine machine_survey(const char *root);

/* How many processors it can keep busy. */
static inline double usable_processors(const Machine *machine) {
    double quota = (double)machine->quota / 1000;
    return quota > 0 && quota < (double)machine->processors ? quota : (double)machine->processors;
}

/* As the pairs of a `machine` row. The second fills a zeroed one. */
void machine_encode(const Machine *machine, Text *detail);
bool machine_decode(Span detail, Machine *machine, Error *error);

#endif
