#include "core/files/launcher.h"
#include "miner/base/output_file.h"
#include "miner/cli/commands.h"
#include "miner/cli/comparing.h"
#include "miner/run/launch.h"
#include "miner/tune/search.h"
#include "miner/tune/tuning_report.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { BUDGET = AFTER_COMPARING_CODES, SAVE, FORMAT };

static const double DEFAULT_TOLERANCE = 1e-6;

typedef struct {
    const char *saved;
    bool is_json;
} TuneRequest;

static void parse_request(int argc, char **argv, TuneRequest *request, Tuning *tuning) {
    for (int code; (code = next_option(argc, argv, &tune_command)) != -1;) {
        if (code == BUDGET) {
            if ((tuning->budget = option_fraction()) == 0) {
                usage_error("--budget takes more than 0 seconds");
            }
        } else if (code == SAVE) {
            request->saved = option_name();
        } else if (code == FORMAT) {
            request->is_json = option_choice() == 1;
        } else {
            take_comparing_option(code, tuning->series);
        }
    }
    if (optind == argc) {
        usage_error("name the program to run");
    }
    if (read_launch(variable_or_empty).ranks > 1) {
        usage_error("each rank would tune by itself; put opscope tune before mpirun or srun");
    }
}

/* Before the runs, which take long. Nothing is written yet. */
static bool can_save(const char *path, Error *error) {
    struct stat status;
    OutputFile file = {0};
    if (path && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return fail(error, "%s: cannot write: it is a folder", path);
    }
    bool is_open = !names_plain_file(path) || output_file_open(&file, path, error);
    output_file_close(&file);
    return is_open;
}

static bool save(const Tuning *tuning, const char *path, Error *error) {
    OutputFile file;
    bool is_saved = output_file_open(&file, path, error);
    if (is_saved) {
        write_environment_file(tuning, file.stream);
        is_saved = output_file_commit(&file, error);
    }
    output_file_close(&file);
    return is_saved;
}

static int tune(int argc, char **argv) {
    TuneRequest request = {0};
    TrialSeries series = {.rules.tolerance = DEFAULT_TOLERANCE};
    Tuning tuning = {.series = &series};
    parse_request(argc, argv, &request, &tuning);
    Error *error = &series.error;
    bool done = can_save(request.saved, error) && series_begin(&series, argv + optind);
    if (done) {
        print_message("this runs %s many times, so all that it does will happen many times. Ctrl-C "
                      "stops it.",
                      base_name(argv[optind]));
        done = search_settings(&tuning);
    }
    if (done) {
        (request.is_json ? write_tuning_json : write_tuning_text)(&tuning, stdout);
        done = output_file_flush(&(OutputFile){.stream = stdout}, error) &&
               (!request.saved || save(&tuning, request.saved, error));
    }
    if (!done) {
        print_error(error);
    }
    tuning_free(&tuning);
    return series_end(&series, done ? EXIT_SUCCESS : EXIT_TROUBLE);
}

const Command tune_command = {
    .name = "tune",
    .summary = "find a program's fastest settings by trying them",
    .usages = {"[OPTIONS] [--] PROGRAM [ARGUMENTS...]"},
    .about = "Runs a program many times, with other threads, libraries and kernels, and with the "
             "cache. It compares each run's results with a plain run's, and ends with the fastest "
             "settings as a line to paste.",
    .options =
        (const Option[]){
            {"budget", BUDGET, "SECONDS",
             .help = "stop trying after this long (default: 15 times a plain run)"},
            COMPARING_OPTIONS("1e-6"),
            {"save", SAVE, "FILE", .help = "write the winning settings as NAME=value lines"},
            {"format", FORMAT, "FORMAT", "text (default) or json",
             (const char *const[]){"text", "json", NULL}},
            {0}},
    .ending =
        "Exit status: 0, also where nothing is faster; 2 for bad usage, or if it cannot judge.",
    .runs_program = true,
    .main = tune,
};
