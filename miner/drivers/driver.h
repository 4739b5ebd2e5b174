/* What the drivers share: each runs its own workload twice, plain and under the shim, compares the
 * results and reports on the trace. */
#ifndef OPSCOPE_MINER_DRIVERS_DRIVER_H
#define OPSCOPE_MINER_DRIVERS_DRIVER_H

#include "miner/report/report.h"

enum { MOST_DRIVER_OPERANDS = 3 };

typedef struct {
    bool workload_only;
    size_t count;
    char **operands;
} DriverArguments;

/* Exits on bad usage. */
DriverArguments driver_arguments(int argc, char **argv, size_t most_operands, const char *usage,
                                 const char *about);

static inline const char *driver_operand(const DriverArguments *arguments, size_t index,
                                         const char *fallback) {
    return index < arguments->count ? arguments->operands[index] : fallback;
}

typedef struct {
    const char *trace;
    bool sketch_all;
    Topic topics[2];
    size_t topic_count;
} Recording;

/* Both return the exit status: the first for --workload, the second otherwise. */
int driver_print_checksum(uint64_t checksum);
int driver_record(const DriverArguments *arguments, const Recording *recording);

#endif
