#include "miner/base/output_file.h"
#include "miner/cli/commands.h"
#include "miner/doctor/diagnosis.h"

#include <stdlib.h>

enum { FORMAT = FIRST_LONG_CODE };

static int doctor(int argc, char **argv) {
    bool is_json = false;
    while (next_option(argc, argv, &doctor_command) != -1) {
        is_json = option_choice() == 1;
    }
    Error error;
    Checkup checkup = {0};
    bool done = checkup_make(&checkup, argv + optind, &error);
    if (done) {
        (is_json ? write_diagnosis_json : write_diagnosis_text)(&checkup, stdout);
        done = output_file_flush(&(OutputFile){.stream = stdout}, &error);
    }
    if (!done) {
        print_error(&error);
    }
    checkup_free(&checkup);
    return done ? EXIT_SUCCESS : EXIT_TROUBLE;
}

const Command doctor_command = {
    .name = "doctor",
    .summary = "show a program's libraries, threads and processors, and what is wrong with them",
    .usages = {"[--format FORMAT] [[--] PROGRAM [ARGUMENTS...]]"},
    .about =
        "Says which BLAS and LAPACK a program loads, with their versions, kernels and threads, "
        "and how fast they are beside those that are installed. The program runs to its end, "
        "with its standard output dropped, so give it little to do. python, Rscript, octave "
        "and julia need no arguments. Without a program, it asks the system's libraries.",
    .options = (const Option[]){{"format", FORMAT, "FORMAT", "text (default) or json",
                                 (const char *const[]){"text", "json", NULL}},
                                {0}},
    .ending = "Exit status: 0, or 2 for bad usage or a program that cannot be started.",
    .runs_program = true,
    .main = doctor,
};
