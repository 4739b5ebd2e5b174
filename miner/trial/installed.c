#include "miner/trial/installed.h"

#include "miner/run/launch.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __x86_64__
#define MULTIARCH "/usr/lib/x86_64-linux-gnu"
#else
#define MULTIARCH "/usr/lib/aarch64-linux-gnu"
#endif

bool is_same_file(const char *first, const char *second) {
    struct stat files[2];
    return stat(first, &files[0]) == 0 && stat(second, &files[1]) == 0 &&
           files[0].st_dev == files[1].st_dev && files[0].st_ino == files[1].st_ino;
}

/* A thin libblas.so.3 would take whichever OpenBLAS the system has chosen. */
static void add_library(StringSet *found, const char *path) {
    char *whole = format_string("%.*slibopenblas.so.0", (int)(base_name(path) - path), path);
    bool is_thin = starts_with(base_name(path), "libblas.") && access(whole, R_OK) == 0;
    path = is_thin ? whole : path;
    size_t i = 0;
    while (i < found->count && !is_same_file(found->items[i], path)) {
        i++;
    }
    if (i == found->count && access(path, R_OK) == 0) {
        string_set_add(found, path);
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

InstalledMake installed_make(const char *path) {
    static const char *const WORDS[] = {"openblas", "mkl", "blis", "atlas"};
    char *name = installed_name(path);
    InstalledMake make = 0;
    while (make < MAKE_REFERENCE && !strstr(name, WORDS[make])) {
        make++;
    }
    free(name);
    return make;
}

const char *installed_thread_variable(const char *path) {
    static const char *const VARIABLES[MAKE_COUNT] = {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
                                                      "BLIS_NUM_THREADS"};
    if (strstr(path, "-serial/")) {
        return NULL;
    }
    bool is_on_openmp = strstr(path, "openblas-openmp/") || strstr(path, "libopenblaso.");
    return is_on_openmp ? "OMP_NUM_THREADS" : VARIABLES[installed_make(path)];
}
