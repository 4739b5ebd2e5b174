#include "miner/base/output_file.h"
#include "miner/cli/commands.h"
#include "miner/cli/mine.h"
#include "miner/diff/diff_report.h"
#include "miner/files/load.h"
#include "miner/findings/derive.h"

#include <stdlib.h>

enum { FORMAT = FIRST_LONG_CODE, TOP, SYMBOLS };

static bool compare_files(char *const paths[SIDE_COUNT], const StringSet *debug_files,
                          DiffOutput *write, size_t top, Error *error) {
    LateNames late_names = {0};
    Mining minings[SIDE_COUNT] = {0};
    Findings findings[SIDE_COUNT] = {0};
    bool done = late_names_add_files(&late_names, debug_files, error);
    for (Side side = 0; side < SIDE_COUNT && done; side++) {
        minings[side].options = DEFAULT_MINING_OPTIONS;
        minings[side].options.late_names = &late_names;
        done = load_input(paths[side], &minings[side], error);
    }
    for (Side side = 0; side < SIDE_COUNT && done; side++) {
        mining_finish(&minings[side]);
        if (minings[SIDE_BASELINE].has_summary || minings[SIDE_CURRENT].has_summary) {
            mining_forget_timed(&minings[side]);
        }
        findings_derive(&minings[side], &findings[side]);
    }
    if (done) {
        Difference difference = difference_of((const Findings *[]){&findings[0], &findings[1]});
        write(&difference, top, stdout);
        free(difference.lines);
        done = output_file_flush(&(OutputFile){.stream = stdout}, error);
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        findings_free(&findings[side]);
        mining_free(&minings[side]);
    }
    late_names_free(&late_names);
    return done;
}

static int diff(int argc, char **argv) {
    static DiffOutput *const writers[] = {write_diff_text, write_diff_json, write_diff_markdown};
    DiffOutput *write = write_diff_text;
    size_t top = 0;
    static StringSet debug_files; /* a usage error exits while it holds them */
    for (int code; (code = next_option(argc, argv, &diff_command)) != -1;) {
        if (code == FORMAT) {
            write = writers[option_choice()];
        } else if (code == SYMBOLS) {
            string_set_add(&debug_files, option_name());
        } else {
            top = option_count(1);
        }
    }
    if (argc - optind != SIDE_COUNT) {
        usage_error("name two files: the run before the edit, and the run after it");
    }
    Error error;
    if (!compare_files(argv + optind, &debug_files, write, top, &error)) {
        print_error(&error);
        return EXIT_TROUBLE;
    }
    return EXIT_SUCCESS;
}

const Command diff_command = {
    .name = "diff",
    .summary = "show what an edit has changed, line by line",
    .usages = {"[OPTIONS] BEFORE AFTER"},
    .about = "Shows the seconds, calls and FLOPs that came and went at each line between two runs. "
             "Each file is a trace or a summary; - is standard input.",
    .options = (const Option[]){{"format", FORMAT, "FORMAT", "text (default), json or markdown",
                                 (const char *const[]){"text", "json", "markdown", NULL}},
                                {"top", TOP, "N", .help = "show the first N lines (default 10)"},
                                {"symbols", SYMBOLS, "FILE", .help = SYMBOLS_HELP},
                                {0}},
    .ending = "Exit status: 0, or 2 for bad usage or unreadable input.",
    .main = diff,
};
