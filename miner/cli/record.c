#include "miner/cli/command.h"
#include "miner/run/child.h"
#include "miner/run/launch.h"
#include "miner/run/run_traces.h"

#include <stdlib.h>

static const char HELP[] =
    "Usage: opscope-record [-o FILE] [--watch] [--] PROGRAM [ARGUMENTS...]\n"
    "Runs a program unchanged and records its BLAS and LAPACK calls, for opscope-mine.\n"
    "\n"
    "  -o, --output FILE  the trace (default trace.csv); %p, %h and %r stand for the\n"
    "                     process, host and MPI rank\n"
    "  --watch            also look for costly results of which little is read\n"
    "  -h, --help         show this help\n"
    "  --version          show the version\n"
    "\n"
    "OPSCOPE_DETAIL, OPSCOPE_SKETCH and the shim's other settings apply.\n"
    "Exit status: the program's; 2 for bad usage, 126 or 127 if it cannot be started.\n";

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, {"watch", no_argument, NULL, 'w'}, {0}};
    for (int option; (option = next_option(argc, argv, "+o:", options, HELP)) != -1;) {
        if (option == 'w') {
            set_variable("OPSCOPE_WATCH", "1");
        } else if (optarg[0]) {
            set_variable("OPSCOPE_TRACE", optarg);
        } else {
            usage_error("-o takes a file name");
        }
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
    bool recorded = false;
    if (!preload_shim(&error) || !run_with_traces(&child, &recorded, &error)) {
        print_error(&error);
        return EXIT_TROUBLE;
    }
    if (child_started(&child) && !recorded) {
        (void)fprintf(stderr, "opscope-record: nothing was recorded.\n%s", NOTHING_RECORDED_CAUSES);
    }
    return end_like(child.status);
}
