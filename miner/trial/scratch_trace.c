#include "miner/trial/scratch_trace.h"

#include "miner/files/load.h"
#include "miner/run/launch.h"
#include "miner/trial/temporary.h"

#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <stdlib.h>

char *scratch_trace_begin(Error *error) {
    char *folder = temporary_template();
    if (!mkdtemp(folder)) {
        fail(error, "cannot make %s: %s", folder, strerror(errno));
        free(folder);
        return NULL;
    }
    char *path = format_string("%s/last-run.csv", folder);
    set_trace_path(path);
    free(path);
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

bool scratch_trace_end(char *folder, Mining *mining, Error *error) {
    char *pattern = format_string("%s/*", folder);
    glob_t found = {0};
    bool loaded = true;
    glob(pattern, GLOB_NOESCAPE, NULL, &found);
    for (size_t i = 0; mining && loaded && i < found.gl_pathc; i++) {
        loaded = load_input(found.gl_pathv[i], mining, error);
    }
    globfree(&found);
    nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    free(pattern);
    free(folder);
    return loaded;
}
