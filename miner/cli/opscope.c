/* The one command: it records a program and reports on it, or starts another command by name. */
#include "core/files/launcher.h"
#include "miner/cli/commands.h"
#include "miner/cli/completion.h"
#include "miner/cli/mine.h"
#include "miner/cli/recording.h"
#include "miner/run/child.h"
#include "miner/run/launch.h"
#include "miner/run/relay.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { FORMAT = FIRST_FREE_CODE, COMPLETION };

static const Command *const SUBCOMMANDS[] = {&record_command, &mine_command, &diff_command,
                                             &check_command,  &run_command,  &doctor_command,
                                             &tune_command,   &cache_command};
enum { SUBCOMMAND_COUNT = sizeof SUBCOMMANDS / sizeof(Command *) };

/* Standard output is the program's alone. No failure of ours replaces its status. */
static void report_on(const StringSet *traces, Renderer *render) {
    Launch launch = read_launch(variable_or_empty);
    if (launch.rank[0] && launch.ranks != 1) {
        if (strcmp(launch.rank, "0") == 0) {
            print_message("each rank writes a trace: give them all to opscope mine");
        }
    } else if (dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) {
        release_signals();
        (void)signal(SIGPIPE, SIG_IGN);
        mine_traces(traces->items, traces->count, render);
    }
}

static int profile(int argc, char **argv) {
    Renderer *render = render_text;
    for (int code; (code = next_option(argc, argv, &opscope_command)) != -1;) {
        if (code == COMPLETION) {
            print_completion(&opscope_command);
            return EXIT_SUCCESS;
        }
        if (code == FORMAT) {
            render = FORMAT_RENDERERS[option_choice()];
        } else {
            take_recording_option(code);
        }
    }
    StringSet traces = {0};
    int status = record_program(argv + optind, &traces);
    if (traces.count > 0) {
        report_on(&traces, render);
    }
    string_set_free(&traces);
    return end_like(status);
}

static int dispatch(int argc, char **argv) {
    for (size_t i = 0; argc > 1 && i < SUBCOMMAND_COUNT; i++) {
        if (strcmp(argv[1], SUBCOMMANDS[i]->name) == 0) {
            static char name[32];
            (void)snprintf(name, sizeof name, "opscope %s", SUBCOMMANDS[i]->name);
            program_invocation_short_name = name;
            return SUBCOMMANDS[i]->main(argc - 1, argv + 1);
        }
    }
    return profile(argc, argv);
}

const Command opscope_command = {
    .name = "opscope",
    .usages = {"[OPTIONS] [--] PROGRAM [ARGUMENTS...]", "COMMAND [OPTIONS] ..."},
    .about = "Runs a program unchanged, and then says on standard error where its linear algebra "
             "took the time and what to change. A program that has a command's name goes after --.",
    .options = (const Option[]){RECORDING_OPTIONS,
                                {"format", FORMAT, "FORMAT", FORMAT_HELP, FORMAT_NAMES},
                                {"completion", COMPLETION,
                                 .help = "print a script with which bash completes these commands"},
                                {0}},
    .subcommands = &(const CommandList){SUBCOMMANDS, SUBCOMMAND_COUNT},
    .ending = RECORDING_ENDING,
    .runs_program = true,
    .main = dispatch,
};
