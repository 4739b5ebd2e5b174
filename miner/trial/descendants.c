#include "miner/trial/descendants.h"

#include "core/base/clock.h"
#include "core/base/directory.h"
#include "core/base/file.h"
#include "miner/base/memory.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process that is stuck in the kernel, or is another user's, is given up on. */
enum { GRACE_MS = 1000, PATIENCE_MS = 10000, POLL_US = 2000 };

/* 0 where it is gone. Its name, which comes first, may hold anything. */
static uint64_t parent_of(const char *process) {
    char *path = format_string("/proc/%s/stat", process);
    Text status = {0};
    const char *end = text_add_file(&status, path) ? strrchr(text_string(&status), ')') : NULL;
    uint64_t parent = end && strlen(end) > 4 ? strtoull(end + 4, NULL, 10) : 0;
    text_free(&status);
    free(path);
    return parent;
}

/* Without the spared ones and theirs. */
static Map list_descendants(const Map *spared) {
    Map parents = {0};
    Directory processes = {.descriptor = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    for (const char *name; (name = directory_next(&processes));) {
        uint64_t process = strtoull(name, NULL, 10);
        if (process > 0 && !map_find(spared, process)) {
            map_entry(&parents, process)->number = parent_of(name);
        }
    }
    close(processes.descriptor);
    Map found = {0};
    for (size_t known = SIZE_MAX; known != found.count;) {
        known = found.count;
        for (const MapEntry *entry = NULL; (entry = map_next(&parents, entry));) {
            if (entry->number == (uint64_t)getpid() ||
                (entry->number && map_find(&found, entry->number))) {
                map_entry(&found, entry->key);
            }
        }
    }
    map_free(&parents);
    return found;
}

Map adopt_descendants(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return list_descendants(&(Map){0});
}

void end_descendants(const Map *spared) {
    uint64_t start = clock_ns();
    Map asked = {0};
    for (size_t left = 1; left > 0 && (clock_ns() - start) / NS_PER_MS < PATIENCE_MS;) {
        Map alive = list_descendants(spared);
        bool is_late = (clock_ns() - start) / NS_PER_MS >= GRACE_MS;
        for (const MapEntry *entry = NULL; (entry = map_next(&alive, entry));) {
            pid_t process = (pid_t)entry->key;
            if (waitpid(process, NULL, WNOHANG) != process &&
                (is_late || map_entry(&asked, entry->key)->number++ == 0)) {
                kill(process, is_late ? SIGKILL : SIGTERM);
            }
        }
        left = alive.count;
        map_free(&alive);
        usleep(left > 0 ? POLL_US : 0);
    }
    map_free(&asked);
}
