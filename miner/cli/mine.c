#include "miner/cli/mine.h"

#include "miner/base/output_file.h"
#include "miner/cli/commands.h"
#include "miner/document/terminal.h"
#include "miner/files/destination.h"
#include "miner/files/load.h"
#include "miner/files/tidy/tidy.h"
#include "miner/files/trace/stray_traces.h"
#include "miner/findings/derive.h"
#include "miner/report/tidy_export.h"
#include "miner/run/launch.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { FORMAT = FIRST_LONG_CODE, REPORT, BY, TOP, SITE, DEPTH, TOLERANCE, RIDGE, SOURCE, SYMBOLS };

static const Option OPTIONS[] = {
    {"output", 'o', "FILE",
     .help = "write the report to FILE, in the format that its extension names, such as .html"},
    {"format", FORMAT, "FORMAT", FORMAT_HELP, FORMAT_NAMES},
    {"report", REPORT, "REPORT", "overview (default), reuse, structure, shapes, motifs or all",
     TOPIC_NAMES},
    {"top", TOP, "N", .help = "show the first N of each ranking"},
    {"site", SITE, "TEXT",
     .help = "show in depth the site whose name, label or call path has TEXT"},
    {"by", BY, "COST", "weigh sites by flops (default) or time",
     (const char *const[]){"flops", "time", NULL}},
    {"depth", DEPTH, "N", .help = "merge call paths that share their innermost N frames"},
    {"tolerance", TOLERANCE, "X", .help = "the relative distance of a near repeat (default 1e-3)"},
    {"ridge", RIDGE, "X",
     .help = "the FLOPs per byte below which a shape is memory-bound (default 10)"},
    {"source", SOURCE, "OLD=NEW",
     .help = "read, and name, the sources under OLD as NEW; may be repeated"},
    {"symbols", SYMBOLS, "FILE", .help = SYMBOLS_HELP},
    {0},
};

typedef struct {
    MiningOptions mining;
    ReportOptions report;
    Renderer *render;
    const char *output;
    char *sites_output; /* a tidy export's second file; or NULL */
    StringSet moved_sources, debug_files;
    char **inputs;
    size_t input_count;
} MineRequest;

static void take_option(int code, MineRequest *request) {
    switch (code) {
    case FORMAT:
        request->render = FORMAT_RENDERERS[option_choice()];
        break;
    case REPORT:
        request->report.topic = (Topic)option_choice();
        break;
    case BY:
        request->mining.cost = (CostUnit)option_choice();
        break;
    case TOP:
        request->report.top = option_count(1);
        break;
    case SITE:
        request->report.site = optarg;
        break;
    case DEPTH:
        request->mining.depth = option_count(1);
        break;
    case TOLERANCE:
        request->mining.tolerance = option_fraction();
        break;
    case RIDGE:
        request->mining.ridge = option_fraction();
        break;
    case SOURCE:
        if (optarg[0] == '=' || !strchr(optarg, '=')) {
            usage_error("--source takes OLD=NEW, not \"%s\"", optarg);
        }
        string_set_add(&request->moved_sources, optarg);
        break;
    case SYMBOLS:
        string_set_add(&request->debug_files, option_name());
        break;
    default:
        request->output = optarg;
    }
}

/* What follows from the format and the topic. */
static void settle_request(MineRequest *request) {
    if (request->report.topic == TOPIC_OVERVIEW && request->report.site) {
        request->report.topic = TOPIC_REUSE;
    }
    Topic topic = request->report.topic;
    request->mining.moved_sources = &request->moved_sources;
    request->mining.keep_sketches = request->render == render_tidy;
    request->mining.find_motifs = topic == TOPIC_MOTIFS || topic == TOPIC_ALL ||
                                  request->render == render_json || request->render == render_html;
    if (request->render == render_tidy && names_plain_file(request->output)) {
        request->sites_output = format_string("%s" TIDY_SITES_SUFFIX, request->output);
    }
}

static bool can_answer(const MineRequest *request, const Findings *findings, Error *error) {
    if (request->mining.cost == COST_TIME && findings->flops > 0 && findings->seconds == 0) {
        return fail(error, "--by time needs call times, and the input has none");
    }
    if (request->render == render_tidy && !findings->sketched) {
        return fail(error, "the input has no sketches to export: record with OPSCOPE_SKETCH=all");
    }
    for (size_t i = 0; i < findings->site_count; i++) {
        if (report_picks(&request->report, &findings->sites[i])) {
            return true;
        }
    }
    return !request->report.site || fail(error, "no site matches \"%s\"", request->report.site);
}

static bool may_write(const MineRequest *request, Error *error) {
    Content written = request->render == render_tidy ? CONTENT_TIDY : CONTENT_TEXT;
    return may_replace(request->output, written, request->inputs, request->input_count, error) &&
           may_replace(request->sites_output, written, request->inputs, request->input_count,
                       error);
}

static bool draft(MineRequest *request, const Findings *findings, Renderer *render,
                  const char *path, OutputFile *file, Error *error) {
    if (!output_file_open(file, path, error)) {
        return false;
    }
    request->report.colour = wants_colour(file->stream);
    render(findings, &request->report, file->stream);
    return output_file_flush(file, error);
}

/* Neither of a tidy export's files is replaced until both are written. */
static bool write_report(MineRequest *request, const Findings *findings, Error *error) {
    OutputFile report = {0};
    OutputFile sites = {0};
    bool written = draft(request, findings, request->render, request->output, &report, error) &&
                   (!request->sites_output || (draft(request, findings, render_tidy_sites,
                                                     request->sites_output, &sites, error) &&
                                               output_file_commit(&sites, error))) &&
                   output_file_commit(&report, error);
    output_file_close(&report);
    output_file_close(&sites);
    if (written && request->render == render_tidy) {
        print_notes_aside(tidy_caveats(findings, &request->report, request->sites_output != NULL));
    }
    return written;
}

static bool holds_nothing(const char *path) {
    struct stat file;
    return strcmp(path, "-") != 0 &&
           (stat(path, &file) != 0 || (S_ISREG(file.st_mode) && file.st_size == 0));
}

static bool read_and_report(MineRequest *request, Mining *mining) {
    Error error;
    if (!may_write(request, &error) ||
        !late_names_add_files(mining->options.late_names, &request->debug_files, &error)) {
        print_error(&error);
        return false;
    }
    for (size_t i = 0; i < request->input_count; i++) {
        if (!load_input(request->inputs[i], mining, &error)) {
            print_error(&error);
            (void)fputs(holds_nothing(request->inputs[i]) ? NOTHING_RECORDED_CAUSES : "", stderr);
            return false;
        }
    }
    find_stray_traces(request->inputs, request->input_count, &mining->gaps, &mining->notes);
    late_names_note_unused(mining->options.late_names, &mining->notes);
    mining_finish(mining);
    Findings findings;
    findings_derive(mining, &findings);
    bool done = can_answer(request, &findings, &error) && write_report(request, &findings, &error);
    if (!done) {
        print_error(&error);
    }
    findings_free(&findings);
    return done;
}

static bool serve_request(MineRequest *request) {
    settle_request(request);
    LateNames late_names = {0};
    Mining mining = {.options = request->mining};
    mining.options.late_names = &late_names;
    bool done = read_and_report(request, &mining);
    mining_free(&mining);
    late_names_free(&late_names);
    free(request->sites_output);
    string_set_free(&request->moved_sources);
    string_set_free(&request->debug_files);
    return done;
}

void mine_traces(char **paths, size_t count, Renderer *render) {
    serve_request(&(MineRequest){
        .mining = DEFAULT_MINING_OPTIONS, .render = render, .inputs = paths, .input_count = count});
}

static int mine(int argc, char **argv) {
    static char default_trace[] = "trace.csv";
    static char *default_inputs[] = {default_trace};
    static MineRequest request; /* a usage error exits while it holds the lists */
    request.mining = DEFAULT_MINING_OPTIONS;
    for (int code; (code = next_option(argc, argv, &mine_command)) != -1;) {
        take_option(code, &request);
    }
    request.render = request.render ? request.render : renderer_for_file(request.output);
    request.inputs = optind < argc ? argv + optind : default_inputs;
    request.input_count = optind < argc ? (size_t)(argc - optind) : 1;
    return serve_request(&request) ? EXIT_SUCCESS : EXIT_TROUBLE;
}

const Command mine_command = {
    .name = "mine",
    .summary = "report on a trace",
    .usages = {"[OPTIONS] [TRACE...]"},
    .about = "Says where a recorded program's linear algebra took the time, and what to change. "
             "TRACE is trace.csv by default; - is standard input. Several are merged by site.",
    .options = OPTIONS,
    .ending = "Exit status: 0, or 2 for bad usage or unreadable input.",
    .main = mine,
};
