#include "miner/trial/installed.h"

#include "core/base/file.h"
#include "miner/run/launch.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __x86_64__
#define MULTIARCH "/usr/lib/x86_64-linux-gnu"
#else
#define MULTIARCH "/usr/lib/aarch64-linux-gnu"
#endif

/* A thin libblas.so.3 would take whichever OpenBLAS the system has chosen. */
static void add_library(StringSet *found, const char *path) {
    char *whole = format_string("%.*slibopenblas.so.0", (int)(base_name(path) - path), path);
    bool is_thin = starts_with(base_name(path), "libblas.") && access(whole, R_OK) == 0;
    char *real = real_path(is_thin ? whole : path);
    if (real) {
        string_set_take(found, real);
    }
    free(whole);
}

static void add_matches(StringSet *found, const char *folder, const char *pattern) {
    char *whole = format_string("%s/%s", folder, pattern);
    glob_t matches = {0};
    if (folder[0]) {
        glob(whole, GLOB_BRACE, NULL, &matches);
    }
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        add_library(found, matches.gl_pathv[i]);
    }
    globfree(&matches);
    free(whole);
}

StringSet installed_libraries(void) {
    StringSet found = {0};
    add_matches(&found, MULTIARCH, "{*/libblas.so.3,libmkl_rt.so}");
    add_matches(&found, "/usr/{lib64,lib,local/lib}",
                "lib{blas,openblas,openblas[po],blis,blis[po]}.so.[0-9]");
    add_matches(&found, variable_or_empty("MKLROOT"), "lib/{.,intel64}/libmkl_rt.so.[0-9]");
    add_matches(&found, variable_or_empty("CONDA_PREFIX"),
                "lib/lib{openblas,blis,mkl_rt}.so.[0-9]");
    return found;
}

char *installed_name(const char *path) {
    if (!starts_with(path, MULTIARCH "/") || !strchr(path + sizeof MULTIARCH, '/')) {
        return copy_string(base_name(path));
    }
    const char *folder = path + sizeof MULTIARCH;
    return starts_with(folder, "blas/") ? copy_string("reference BLAS")
                                        : format_string("%.*s", (int)strcspn(folder, "/"), folder);
}
