#include "miner/cli/command.h"
#include "miner/run/child.h"
#include "miner/run/launch.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char HELP[] =
    "Usage: opscope-record [-o FILE] [--] PROGRAM [ARGUMENTS...]\n"
    "Runs a program unchanged and records its BLAS and LAPACK calls, for opscope-mine.\n"
    "\n"
    "  -o, --output FILE  the trace (default trace.csv); %p, %h and %r stand for the\n"
    "                     process, host and MPI rank\n"
    "  -h, --help         show this help\n"
    "  --version          show the version\n"
    "\n"
    "OPSCOPE_DETAIL, OPSCOPE_SKETCH and the shim's other settings apply.\n"
    "Exit status: the program's; 2 for bad usage, 126 or 127 if it cannot be started.\n";

/* A glob for the trace and for the names that the shim derives from it: for a rank, or because
 * the path was taken. */
static void add_trace_pattern(const char *path, Text *pattern) {
    const char *dot = strrchr(base_name(path), '.');
    for (const char *at = path; *at; at++) {
        if (at[0] == '%' && at[1]) {
            text_add(pattern, "*");
            at++;
        } else {
            text_format(pattern, "%s%s%c", at == dot ? "*" : "", strchr("*?[\\", *at) ? "\\" : "",
                        *at);
        }
    }
    text_add(pattern, dot ? "" : "*");
}

/* A figure that changes when any of those files is written. */
static uint64_t trace_stamp(void) {
    Text pattern = {0};
    add_trace_pattern(variable_or_empty("OPSCOPE_TRACE"), &pattern);
    uint64_t stamp = 0;
    glob_t found;
    if (glob(text_string(&pattern), GLOB_NOSORT, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            struct stat file;
            if (stat(found.gl_pathv[i], &file) == 0) {
                stamp += file.st_ino + (uint64_t)file.st_size + (uint64_t)file.st_mtim.tv_nsec +
                         (uint64_t)file.st_mtim.tv_sec * 1000000000U;
            }
        }
        globfree(&found);
    }
    text_free(&pattern);
    return stamp;
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"output", required_argument, NULL, 'o'}, {0}};
    while (next_option(argc, argv, "+o:", options, HELP) != -1) {
        if (!optarg[0]) {
            usage_error("-o takes a file name");
        }
        set_variable("OPSCOPE_TRACE", optarg);
    }
    /* With the cache on, the shim writes only a trace that is named. */
    if (!variable_or_empty("OPSCOPE_TRACE")[0]) {
        set_variable("OPSCOPE_TRACE", "trace.csv");
    }
    if (optind == argc) {
        usage_error("name the program to run");
    }
    Error error;
    Child child = {.command = argv + optind};
    uint64_t before = trace_stamp();
    if (!preload_shim(&error) || !run_child(&child, &error)) {
        print_error(&error);
        return EXIT_TROUBLE;
    }
    if (child_started(&child) && trace_stamp() == before) {
        (void)fprintf(stderr, "opscope-record: nothing was recorded.\n%s", NOTHING_RECORDED_CAUSES);
    }
    return end_like(child.status);
}
