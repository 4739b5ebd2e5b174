#include "core/machine/cgroups.h"

#include "core/base/file.h"

#include <stdlib.h>

static char *find_after(const char *folder, const char *file, const char *key, bool anywhere) {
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

char *find_line(const char *folder, const char *file, const char *key) {
    return find_after(folder, file, key, false);
}

uint64_t find_number(const char *folder, const char *file, const char *key) {
    char *rest = find_line(folder, file, key);
    uint64_t number = rest ? strtoull(rest, NULL, 10) : 0;
    free(rest);
    return number;
}

/* In a container, only the top of the path exists. */
void visit_groups(const char *root, Hierarchy hierarchy, GroupVisitor *visit, void *context) {
    char *group = find_after(root, "proc/self/cgroup", hierarchy.membership, true);
    for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        Text folder = {0};
        text_format(&folder, "%s%s%s", root, hierarchy.mount, group);
        visit(text_string(&folder), context);
        text_free(&folder);
    }
    free(group);
}
