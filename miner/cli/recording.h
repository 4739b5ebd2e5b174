/* What `opscope` and `opscope record` share. */
#ifndef OPSCOPE_MINER_CLI_RECORDING_H
#define OPSCOPE_MINER_CLI_RECORDING_H

#include "miner/base/memory.h"
#include "miner/cli/options.h"

enum { OPTION_TRACE = 'o', OPTION_WATCH = FIRST_LONG_CODE, FIRST_FREE_CODE };

#define RECORDING_OPTIONS                                                                          \
    {"output", OPTION_TRACE, "FILE",                                                               \
     .help = "the trace (default trace.csv); %p, %h and %r stand for the process, host and MPI "   \
             "rank"},                                                                              \
    {                                                                                              \
        "watch", OPTION_WATCH, .help = "also look for costly results of which little is read"      \
    }

#define RECORDING_ENDING                                                                           \
    "OPSCOPE_DETAIL, OPSCOPE_SKETCH and the shim's other settings apply. OPSCOPE_SAMPLE=0 turns "  \
    "the sampling of functions off. Exit status: the "                                             \
    "program's; 2 for bad usage, 126 or 127 if it cannot be started."

void take_recording_option(int code);

/* Returns the program's status as from waitpid, and adds the traces that it wrote. */
int record_program(char **command, StringSet *traces);

#endif
