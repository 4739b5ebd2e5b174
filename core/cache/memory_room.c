#include "core/cache/memory_room.h"

#include "core/machine/cgroups.h"

#include <sys/resource.h>

enum {
    KIB = 1024,
    SHORT_ONE_IN = 8,
    KEPT_ONE_IN = 8,
    /* At a limit on addresses the host's next allocation fails, and nothing warns of that. */
    KEPT_ADDRESSES_ONE_IN = 256,
    STRICT_OVERCOMMIT = 2,
};

static void lower(uint64_t *least, uint64_t bytes) {
    *least = bytes < *least ? bytes : *least;
}

static void add_limit(MemoryRoom *room, uint64_t limit, uint64_t used, uint64_t kept_one_in) {
    if (limit > 0) {
        lower(&room->bytes, limit);
        lower(&room->spare, limit > used ? limit - used : 0);
        lower(&room->to_keep, limit / kept_one_in);
        room->is_short |= used > limit - limit / SHORT_ONE_IN;
    }
}

typedef struct {
    MemoryRoom *room;
    const char *limits[3];
    const char *used[2]; /* in memory.stat: all but the file cache, which the kernel can drop */
} GroupFiles;

static void add_group(const char *folder, void *context) {
    const GroupFiles *files = context;
    for (const char *const *name = files->limits; *name; name++) {
        uint64_t limit = find_number(folder, *name, "");
        if (limit > 0) {
            uint64_t used = find_number(folder, "memory.stat", files->used[0]) +
                            find_number(folder, "memory.stat", files->used[1]);
            add_limit(files->room, limit, used, KEPT_ONE_IN);
        }
    }
}

static void add_resource(MemoryRoom *room, const char *root, int resource, const char *used) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        add_limit(room, limit.rlim_cur, KIB * find_number(root, "proc/self/status", used),
                  KEPT_ADDRESSES_ONE_IN);
    }
}

static void add_machine(MemoryRoom *room, const char *root) {
    uint64_t total = KIB * find_number(root, "proc/meminfo", "MemTotal:");
    uint64_t available = KIB * find_number(root, "proc/meminfo", "MemAvailable:");
    add_limit(room, total, total > available ? total - available : 0, KEPT_ONE_IN);
    if (find_number(root, "proc/sys/vm/overcommit_memory", "") == STRICT_OVERCOMMIT) {
        add_limit(room, KIB * find_number(root, "proc/meminfo", "CommitLimit:"),
                  KIB * find_number(root, "proc/meminfo", "Committed_AS:"), KEPT_ADDRESSES_ONE_IN);
    }
}

MemoryRoom memory_room(const char *root) {
    MemoryRoom room = {.bytes = UINT64_MAX, .spare = UINT64_MAX, .to_keep = UINT64_MAX};
    add_machine(&room, root);
    visit_groups(root, UNIFIED_HIERARCHY, add_group,
                 &(GroupFiles){&room, {"memory.max", "memory.high"}, {"anon ", "shmem "}});
    visit_groups(root, (Hierarchy){":memory:", "/sys/fs/cgroup/memory"}, add_group,
                 &(GroupFiles){&room, {"memory.limit_in_bytes"}, {"total_rss ", "total_shmem "}});
    add_resource(&room, root, RLIMIT_AS, "VmSize:");
    add_resource(&room, root, RLIMIT_DATA, "VmData:");
    return room;
}
