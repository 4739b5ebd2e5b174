#include "core/machine/machine.h"

#include "core/content/vector.h"
#include "core/machine/cgroups.h"
#include "core/machine/rates.h"
#include "core/trace/number_pairs.h"

#include <sched.h>
#include <stdlib.h>

static void lower_quota(Machine *machine, int64_t allowed, uint64_t period) {
    if (allowed > 0 && period > 0) {
        uint64_t quota = 1000 * (uint64_t)allowed / period;
        machine->quota = machine->quota == 0 || quota < machine->quota ? quota : machine->quota;
    }
}

static void add_unified_quota(const char *folder, void *machine) {
    char *line = find_line(folder, "cpu.max", "");
    const char *period = line ? strchr(line, ' ') : NULL;
    if (period) {
        lower_quota(machine, strtoll(line, NULL, 10), strtoull(period, NULL, 10));
    }
    free(line);
}

static void add_version_1_quota(const char *folder, void *machine) {
    int64_t allowed = (int64_t)find_number(folder, "cpu.cfs_quota_us", "");
    lower_quota(machine, allowed, allowed > 0 ? find_number(folder, "cpu.cfs_period_us", "") : 0);
}

static VectorLevel vector_level(void) {
#ifdef __x86_64__
    static const VectorLevel levels[] = {VECTORS_SSE, VECTORS_AVX2, VECTORS_AVX512};
    const VectorPath *paths[MOST_VECTOR_PATHS];
    return levels[vector_paths(paths) - 1];
#else
    return VECTORS_UNKNOWN;
#endif
}

Machine machine_survey(const char *root) {
    cpu_set_t allowed;
    Machine machine = {.processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                                         ? (uint64_t)CPU_COUNT(&allowed)
                                         : 0,
                       .shares_cores = find_number(root, "sys/devices/system/cpu/smt/active", ""),
                       .vectors = vector_level(),
                       .cycles_per_us = measure_cycles_per_us()};
    machine.flops_per_us =
        measure_flops_per_us(machine.vectors >= VECTORS_AVX2, machine.vectors >= VECTORS_AVX512);
    visit_groups(root, UNIFIED_HIERARCHY, add_unified_quota, &machine);
    visit_groups(root, (Hierarchy){":cpu,cpuacct:", "/sys/fs/cgroup/cpu"}, add_version_1_quota,
                 &machine);
    visit_groups(root, (Hierarchy){":cpu:", "/sys/fs/cgroup/cpu"}, add_version_1_quota, &machine);
    return machine;
}

static const NumberKey KEYS[] = {
    {"processors", offsetof(Machine, processors), UINT32_MAX},
    {"quota", offsetof(Machine, quota), UINT32_MAX},
    {"smt", offsetof(Machine, shares_cores), 1},
    {"vectors", offsetof(Machine, vectors), VECTOR_LEVEL_COUNT - 1},
    {"mflops", offsetof(Machine, flops_per_us), UINT32_MAX},
    {"mhz", offsetof(Machine, cycles_per_us), UINT32_MAX},
    {0},
};

void machine_encode(const Machine *machine, Text *detail) {
    numbers_encode(KEYS, machine, detail);
}

bool machine_decode(Span detail, Machine *machine, Error *error) {
    return numbers_decode(KEYS, detail, machine, error);
}
