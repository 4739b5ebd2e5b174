/* The kernel's small files of figures, and the control groups that this process is in. */
#ifndef OPSCOPE_CORE_MACHINE_CGROUPS_H
#define OPSCOPE_CORE_MACHINE_CGROUPS_H

#include <stdint.h>

/* The rest of the first line that starts with `key`, or NULL. The caller frees it. */
char *find_line(const char *folder, const char *file, const char *key);

/* 0 where there is none, as for the limit "max". */
uint64_t find_number(const char *folder, const char *file, const char *key);

typedef struct {
    const char *membership; /* what stands before the group's path in /proc/self/cgroup */
    const char *mount;
} Hierarchy;

static const Hierarchy UNIFIED_HIERARCHY = {"0::", "/sys/fs/cgroup"};

typedef void GroupVisitor(const char *folder, void *context);

/* This process's group and all above it, whose limits bind it too. `root` is empty but in tests. */
void visit_groups(const char *root, Hierarchy hierarchy, GroupVisitor *visit, void *context);

#endif
