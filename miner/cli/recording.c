#include "miner/cli/recording.h"

#include "miner/run/launch.h"
#include "miner/run/run_traces.h"

#include <sys/wait.h>

void take_recording_option(int code) {
    if (code == OPTION_WATCH) {
        set_variable("OPSCOPE_WATCH", "1");
    } else {
        set_variable("OPSCOPE_TRACE", option_name());
    }
}

int record_program(char **command, StringSet *traces) {
    if (!command[0]) {
        usage_error("name the program to run");
    }
    /* With the cache on, the shim writes only a trace that is named. */
    if (!variable_or_empty("OPSCOPE_TRACE")[0]) {
        set_variable("OPSCOPE_TRACE", "trace.csv");
    }
    Error error;
    Child child = {.command = command};
    if (!preload_shim(&error) || !run_with_traces(&child, traces, &error)) {
        print_error(&error);
        return W_EXITCODE(EXIT_TROUBLE, 0);
    }
    if (child_started(&child) && traces->count == 0) {
        print_message("nothing was recorded.");
        (void)fputs(NOTHING_RECORDED_CAUSES, stderr);
    }
    return child.status;
}
