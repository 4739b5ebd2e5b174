#include "core/cache/memory_room.h"

#include "core/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { KIB = 1024, SHORT_ONE_IN = 8 };

/* The rest of the first line that has `key`, at its start or `anywhere`. The caller frees it. */
static char *find_line(const char *folder, const char *file, const char *key, bool anywhere) {
    Text path = {0};
    text_format(&path, "%s/%s", folder, file);
    FILE *stream = path.failed ? NULL : fopen(path.data, "re");
    text_free(&path);
    if (!stream) {
        return NULL;
    }
    char *line = NULL;
    char *rest = NULL;
    size_t capacity = 0;
    while (!rest && getline(&line, &capacity, stream) > 0) {
        const char *found = strstr(line, key);
        if (found && (anywhere || found == line)) {
            rest = strndup(found + strlen(key), strcspn(found + strlen(key), "\n"));
        }
    }
    free(line);
    (void)fclose(stream);
    return rest;
}

/* 0 where there is none, as for the limit "max". */
static uint64_t find_number(const char *folder, const char *file, const char *key) {
    char *rest = find_line(folder, file, key, false);
    uint64_t number = rest ? strtoull(rest, NULL, 10) : 0;
    free(rest);
    return number;
}

static void add_limit(MemoryRoom *room, uint64_t limit, uint64_t used) {
    if (limit > 0) {
        room->bytes = limit < room->bytes ? limit : room->bytes;
        room->is_short |= used > limit - limit / SHORT_ONE_IN;
    }
}

typedef struct {
    const char *membership, *mount, *limit;
    const char *used; /* in memory.stat: without the file cache, which the kernel can drop */
} GroupVersion;

/* A group's limit binds all below it. In a container, only the top of the path exists. */
static void add_groups(MemoryRoom *room, const char *root, const GroupVersion *version) {
    char *group = find_line(root, "proc/self/cgroup", version->membership, true);
    for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        Text folder = {0};
        text_format(&folder, "%s%s%s", root, version->mount, group);
        uint64_t limit = find_number(text_string(&folder), version->limit, "");
        if (limit > 0) {
            add_limit(room, limit, find_number(text_string(&folder), "memory.stat", version->used));
        }
        text_free(&folder);
    }
    free(group);
}

static void add_resource(MemoryRoom *room, const char *root, int resource, const char *used) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        add_limit(room, limit.rlim_cur, KIB * find_number(root, "proc/self/status", used));
    }
}

MemoryRoom memory_room(const char *root) {
    static const GroupVersion versions[] = {
        {"0::", "/sys/fs/cgroup", "memory.max", "anon "},
        {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "}};
    MemoryRoom room = {.bytes = UINT64_MAX};
    uint64_t total = KIB * find_number(root, "proc/meminfo", "MemTotal:");
    uint64_t available = KIB * find_number(root, "proc/meminfo", "MemAvailable:");
    add_limit(&room, total, total > available ? total - available : 0);
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        add_groups(&room, root, &versions[i]);
    }
    add_resource(&room, root, RLIMIT_AS, "VmSize:");
    add_resource(&room, root, RLIMIT_DATA, "VmData:");
    return room;
}
