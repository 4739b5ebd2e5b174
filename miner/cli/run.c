#include "core/cache/options.h"
#include "core/cache/private_folder.h"
#include "miner/base/memory.h"
#include "miner/cli/commands.h"
#include "miner/cli/comparing.h"
#include "miner/document/renderers.h"
#include "miner/files/load.h"
#include "miner/findings/derive.h"
#include "miner/report/sections.h"
#include "miner/run/launch.h"
#include "miner/run/run_traces.h"
#include "miner/run/shared_totals.h"
#include "miner/trial/proof.h"
#include "miner/trial/scratch_trace.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    CACHE = AFTER_COMPARING_CODES,
    CACHE_SIZE,
    FOLDER_SIZE,
    ROUNDING,
    EQUIVALENT,
    VERIFY,
    STATS,
    SERVE_ALL
};
enum { PROVE = SERVE_ALL + 1, RUNS };
enum { DEFAULT_RUNS = 3, MOST_RUNS = 1000 };

static const Option OPTIONS[] = {
    {"cache", CACHE, "DIR",
     .help = "also keep costly results in a folder, for other processes and later runs"},
    {"cache-size", CACHE_SIZE, "SIZE",
     .help = "the cap in memory for each process, such as 512M (default: an eighth of the memory "
             "that it may use, up to 4G; a 256th of a limit on addresses, such as ulimit -v)"},
    {"folder-size", FOLDER_SIZE, "SIZE", .help = "the cap on the folder (default 5G)"},
    {"allow-rounding", ROUNDING,
     .help = "also take faster ways whose last bits may differ, as another BLAS's would"},
    {"allow-equivalent", EQUIVALENT,
     .help = "that, and any answer that LAPACK allows: signs, order and bases may differ too"},
    {"stats", STATS, .help = "say by line what was served and how, and why the rest was not"},
    {"verify", VERIFY,
     .help = "compute every served call anyway, compare, and use the computed result"},
    {"serve-all", SERVE_ALL,
     .help = "serve every call that can be, even where that costs time; for tests"},
    {"output", 'o', "FILE", .help = "write a trace too"},
    {"prove", PROVE,
     .help = "run plain and cached in turn; compare status and standard output, and show the "
             "speed-up and the lines that were served"},
    {"runs", RUNS, "N", .help = "pairs of runs for --prove (default 3)"},
    COMPARING_OPTIONS("0"),
    {0},
};

typedef struct {
    bool proves, shows_stats;
    uint64_t runs; /* 0 unless given */
    const char *folder, *trace;
    bool compares;
    TrialSeries series;
} RunRequest;

static void check_size(const char *source, const char *value) {
    uint64_t bytes;
    if (!parse_size(value, &bytes)) {
        usage_error("%s takes a size such as 512M or 2G, not \"%s\"", source, value);
    }
}

static void set_size(const char *option, const char *variable) {
    check_size(option, optarg);
    set_variable(variable, optarg);
}

static void take_option(int option, RunRequest *request) {
    switch (option) {
    case CACHE:
        request->folder = option_name();
        break;
    case CACHE_SIZE:
        set_size("--cache-size", "OPSCOPE_CACHE_SIZE");
        break;
    case FOLDER_SIZE:
        set_size("--folder-size", "OPSCOPE_FOLDER_SIZE");
        break;
    case ROUNDING:
        set_variable(LEVELS[LEVEL_ROUNDING].variable, "1");
        break;
    case EQUIVALENT:
        set_variable(LEVELS[LEVEL_EQUIVALENT].variable, "1");
        break;
    case STATS:
        request->shows_stats = true;
        break;
    case VERIFY:
        set_variable("OPSCOPE_VERIFY", "1");
        break;
    case SERVE_ALL:
        set_variable("OPSCOPE_SERVE_ALL", "1");
        break;
    case PROVE:
        request->proves = true;
        break;
    case RUNS:
        request->runs = option_count(1);
        break;
    case 'o':
        request->trace = option_name();
        break;
    default:
        take_comparing_option(option, &request->series);
        request->compares = true;
    }
}

static void parse_request(int argc, char **argv, RunRequest *request) {
    for (int option; (option = next_option(argc, argv, &run_command)) != -1;) {
        take_option(option, request);
    }
    static const char *const sizes[] = {"OPSCOPE_CACHE_SIZE", "OPSCOPE_FOLDER_SIZE"};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (variable_or_empty(sizes[i])[0]) {
            check_size(sizes[i], variable_or_empty(sizes[i]));
        }
    }
    if (optind == argc) {
        usage_error("name the program to run");
    }
    if (!request->proves && (request->runs > 0 || request->compares)) {
        usage_error("--runs and the options for comparing go with --prove");
    }
    if (request->proves && request->trace) {
        usage_error("--prove writes no trace; leave out -o");
    }
    if (request->runs > MOST_RUNS) {
        usage_error("--runs takes at most %d", MOST_RUNS);
    }
    const char *inherited = variable_or_empty("OPSCOPE_CACHE");
    request->folder = !request->folder && names_folder(inherited) ? inherited : request->folder;
}

/* By its full path, which holds wherever the program goes, and is never the word "memory". */
static bool choose_place(const char *folder, Error *error) {
    char path[PATH_MAX] = "memory";
    if (folder) {
        const char *cause = NULL;
        int descriptor = open_private_folder(folder, &cause);
        if (descriptor < 0 || close(descriptor) != 0 || !realpath(folder, path)) {
            return fail(error, "cannot use the cache folder %s: %s", folder,
                        cause ? cause : strerror(errno));
        }
    }
    set_variable("OPSCOPE_CACHE", path);
    return true;
}

static bool allows(Level level) {
    return is_switched_on(variable_or_empty(LEVELS[level].variable));
}

static int run_proof(RunRequest *request, CacheTotals *totals) {
    TrialSeries *series = &request->series;
    series->plain_environment = change_environment(series->plain_environment, "OPSCOPE_CACHE");
    unsetenv("OPSCOPE_TRACE");
    return prove(&(Proof){.series = series,
                          .runs = request->runs ? request->runs : DEFAULT_RUNS,
                          .totals = totals,
                          .has_folder = request->folder != NULL,
                          .allows_rounding = allows(LEVEL_ROUNDING) || allows(LEVEL_EQUIVALENT),
                          .shows_reasons = request->shows_stats});
}

/* Standard output is the program's alone. */
static void print_stats(Mining *mining) {
    Findings findings;
    Document document = {0};
    mining_finish(mining);
    findings_derive(mining, &findings);
    add_served(&document, &findings, true);
    write_as_text(&document, wants_colour(stderr), stderr);
    findings_free(&findings);
}

/* The lines come from a trace, which is our own unless the user has named one. */
static bool run_with_stats(Child *child, Error *error) {
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    StringSet traces = {0};
    bool is_named = variable_or_empty("OPSCOPE_TRACE")[0];
    char *folder = is_named ? NULL : scratch_trace_begin(error);
    set_variable("OPSCOPE_STATS", "1");
    if (!is_named) {
        set_variable("OPSCOPE_DETAIL", "counts");
        set_variable("OPSCOPE_SAMPLE", "0");
        set_variable("OPSCOPE_QUIET", "1");
    }
    bool ran = (is_named || folder) && run_with_traces(child, &traces, error);
    bool is_read = !folder || scratch_trace_end(folder, ran ? &mining : NULL, error);
    for (size_t i = 0; is_named && is_read && i < traces.count; i++) {
        is_read = load_input(traces.items[i], &mining, error);
    }
    if (ran && is_read) {
        print_stats(&mining);
    } else if (ran) {
        print_error(error);
    }
    mining_free(&mining);
    string_set_free(&traces);
    return ran;
}

static int run_cached(const RunRequest *request, char **command, const CacheTotals *totals) {
    if (request->trace) {
        set_variable("OPSCOPE_TRACE", request->trace);
    }
    bool is_quiet = is_switched_on(variable_or_empty("OPSCOPE_QUIET"));
    Error error;
    Child child = {.command = command};
    StringSet traces = {0};
    bool ran = request->shows_stats                    ? run_with_stats(&child, &error)
               : variable_or_empty("OPSCOPE_TRACE")[0] ? run_with_traces(&child, &traces, &error)
                                                       : run_child(&child, &error);
    string_set_free(&traces);
    if (!ran) {
        print_error(&error);
        return EXIT_TROUBLE;
    }
    if (child_started(&child) && !is_quiet) {
        Text line = {0};
        totals_describe(totals, true, &line);
        print_message("%s", totals->processes > 0
                                ? text_string(&line)
                                : "served 0 calls: no BLAS or LAPACK call was seen");
        text_free(&line);
    }
    return child.status == 0 && totals->different > 0 ? EXIT_FAILURE : end_like(child.status);
}

static int run(int argc, char **argv) {
    RunRequest request = {0};
    parse_request(argc, argv, &request);
    Error *error = &request.series.error;
    bool is_ready = (!request.proves || series_begin(&request.series, argv + optind)) &&
                    choose_place(request.folder, error) && preload_shim(error);
    CacheTotals *totals = is_ready ? share_totals(error) : NULL;
    if (!totals) {
        print_error(error);
        return series_end(&request.series, EXIT_TROUBLE);
    }
    return request.proves ? series_end(&request.series, run_proof(&request, totals))
                          : run_cached(&request, argv + optind, totals);
}

const Command run_command = {
    .name = "run",
    .summary = "run a program faster, with a cache for its repeats and with quicker routines",
    .usages = {"[OPTIONS] [--] PROGRAM [ARGUMENTS...]"},
    .about =
        "Runs a program unchanged, with its repeated BLAS and LAPACK calls served from a "
        "cache. Results keep the same bits, unless you allow the faster ways that change them.",
    .options = OPTIONS,
    .ending = "Exit status: the program's; 1 if that is 0 and --verify found a difference; 2 for "
              "bad usage, 126 or 127 if it cannot be started. With --prove: 0 for the same, 1 for "
              "different, 2 if it cannot judge.",
    .runs_program = true,
    .main = run,
};
