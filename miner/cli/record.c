#include "miner/cli/commands.h"
#include "miner/cli/recording.h"
#include "miner/run/child.h"

static int record(int argc, char **argv) {
    for (int code; (code = next_option(argc, argv, &record_command)) != -1;) {
        take_recording_option(code);
    }
    StringSet traces = {0};
    int status = record_program(argv + optind, &traces);
    string_set_free(&traces);
    return end_like(status);
}

const Command record_command = {
    .name = "record",
    .summary = "only record a program",
    .usages = {"[-o FILE] [--watch] [--] PROGRAM [ARGUMENTS...]"},
    .about = "Runs a program unchanged and records its BLAS and LAPACK calls, for opscope mine.",
    .options = (const Option[]){RECORDING_OPTIONS, {0}},
    .ending = RECORDING_ENDING,
    .runs_program = true,
    .main = record,
};
