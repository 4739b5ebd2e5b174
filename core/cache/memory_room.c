#include "core/cache/memory_room.h"

#include "core/base/file.h"

#include <stdlib.h>
#include <sys/resource.h>

enum {
    KIB = 1024,
    SHORT_ONE_IN = 8,
    KEPT_ONE_IN = 8,
    /* At a limit on addresses the host's next allocation fails, and nothing warns of that. */
    KEPT_ADDRESSES_ONE_IN = 256,
    STRICT_OVERCOMMIT = 2,
};

/* The rest of the first line that has `key`, at its start or `anywhere`. The caller frees it. */
static char *find_line(const char *folder, const char *file, const char *key, bool anywhere) {
    Text path = {0};
    Text lines = {0};
    text_format(&path, "%s/%s", folder, file);
    const char *start = !path.failed && text_add_file(&lines, path.data) ? lines.data : NULL;
    const char *found = start ? strstr(start, key) : NULL;
    while (found && !anywhere && found != start && found[-1] != '\n') {
        found = strstr(found + 1, key);
    }
    char *rest = found ? strndup(found + strlen(key), strcspn(found + strlen(key), "\n")) : NULL;
    text_free(&path);
    text_free(&lines);
    return rest;
}

/* 0 where there is none, as for the limit "max". */
static uint64_t find_number(const char *folder, const char *file, const char *key) {
    char *rest = find_line(folder, file, key, false);
    uint64_t number = rest ? strtoull(rest, NULL, 10) : 0;
    free(rest);
    return number;
}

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
    const char *membership, *mount;
    const char *limits[3];
    const char *used[2]; /* in memory.stat: all but the file cache, which the kernel can drop */
} GroupVersion;

static void add_group(MemoryRoom *room, const char *folder, const GroupVersion *version) {
    for (const char *const *name = version->limits; *name; name++) {
        uint64_t limit = find_number(folder, *name, "");
        if (limit > 0) {
            uint64_t used = find_number(folder, "memory.stat", version->used[0]) +
                            find_number(folder, "memory.stat", version->used[1]);
            add_limit(room, limit, used, KEPT_ONE_IN);
        }
    }
}

/* A group's limit binds all below it. In a container, only the top of the path exists. */
static void add_groups(MemoryRoom *room, const char *root, const GroupVersion *version) {
    char *group = find_line(root, "proc/self/cgroup", version->membership, true);
    for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        Text folder = {0};
        text_format(&folder, "%s%s%s", root, version->mount, group);
        add_group(room, text_string(&folder), version);
        text_free(&folder);
    }
    free(group);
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
    static const GroupVersion versions[] = {
        {"0::", "/sys/fs/cgroup", {"memory.max", "memory.high"}, {"anon ", "shmem "}},
        {":memory:",
         "/sys/fs/cgroup/memory",
         {"memory.limit_in_bytes"},
         {"total_rss ", "total_shmem "}}};
    MemoryRoom room = {.bytes = UINT64_MAX, .spare = UINT64_MAX, .to_keep = UINT64_MAX};
    add_machine(&room, root);
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        add_groups(&room, root, &versions[i]);
    }
    add_resource(&room, root, RLIMIT_AS, "VmSize:");
    add_resource(&room, root, RLIMIT_DATA, "VmData:");
    return room;
}
