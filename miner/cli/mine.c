#include "miner/base/output_file.h"
#include "miner/cli/command.h"
#include "miner/document/terminal.h"
#include "miner/files/destination.h"
#include "miner/files/load.h"
#include "miner/files/tidy/tidy.h"
#include "miner/files/trace/stray_traces.h"
#include "miner/findings/derive.h"
#include "miner/report/formats.h"
#include "miner/report/report.h"
#include "miner/report/tidy_export.h"
#include "miner/run/launch.h"

#include <stdlib.h>
#include <sys/stat.h>

static const char HELP[] =
    "Usage: opscope-mine [OPTIONS] [TRACE...]\n"
    "Ranks the BLAS and LAPACK calls that a recorded program need not compute.\n"
    "TRACE is trace.csv by default; - is standard input. Several are merged by site.\n"
    "\n"
    "  --format FORMAT   text (default), json, csv, markdown, html, folded or tidy\n"
    "  --report REPORT   reuse (default), structure, shapes, motifs or all\n"
    "  --by COST         weigh sites by flops (default) or time\n"
    "  --top N           show the first N of each ranking\n"
    "  --site TEXT       show in depth the site whose name, label or call path has TEXT\n"
    "  --depth N         merge call paths that share their innermost N frames\n"
    "  --tolerance X     the relative distance of a near repeat (default 1e-3)\n"
    "  --ridge X         the FLOPs per byte below which a shape is memory-bound (default 10)\n"
    "  --source OLD=NEW  read, and name, the sources under OLD as NEW; may be repeated\n"
    "  -o, --output FILE write the report to FILE\n"
    "  -h, --help        show this help\n"
    "  --version         show the version\n"
    "\n"
    "Exit status: 0, or 2 for bad usage or unreadable input.\n";

typedef struct {
    MiningOptions mining;
    ReportOptions report;
    Renderer *render;
    const char *output;
    char *sites_output; /* a tidy export's second file; or NULL */
    char **inputs;
    size_t input_count;
} MineRequest;

static MineRequest parse_request(int argc, char **argv) {
    static const struct option options[] = {
        {"format", required_argument, NULL, 'f'},
        {"by", required_argument, NULL, 'b'},
        {"top", required_argument, NULL, 'n'},
        {"site", required_argument, NULL, 's'},
        {"depth", required_argument, NULL, 'd'},
        {"tolerance", required_argument, NULL, 't'},
        {"output", required_argument, NULL, 'o'},
        {"report", required_argument, NULL, 'r'},
        {"ridge", required_argument, NULL, 'g'},
        {"source", required_argument, NULL, 'u'},
        {0},
    };
    static const char *const costs[] = {"flops", "time", NULL};
    static char default_trace[] = "trace.csv";
    static char *default_inputs[] = {default_trace};
    static StringSet moved_sources;
    MineRequest request = {.mining = DEFAULT_MINING_OPTIONS, .render = render_text};
    request.mining.moved_sources = &moved_sources;
    for (int option; (option = next_option(argc, argv, "o:", options, HELP)) != -1;) {
        switch (option) {
        case 'f':
            request.render = find_renderer(optarg);
            if (!request.render) {
                usage_error("there is no format \"%s\"", optarg);
            }
            break;
        case 'r':
            request.report.topic = (Topic)parse_choice("--report", optarg, TOPIC_NAMES);
            break;
        case 'u':
            if (optarg[0] == '=' || !strchr(optarg, '=')) {
                usage_error("--source takes OLD=NEW, not \"%s\"", optarg);
            }
            string_set_add(&moved_sources, optarg);
            break;
        case 'g':
            request.mining.ridge = parse_fraction("--ridge", optarg);
            break;
        case 'b':
            request.mining.cost = (CostUnit)parse_choice("--by", optarg, costs);
            break;
        case 'n':
            request.report.top = parse_count("--top", optarg, 1);
            break;
        case 's':
            request.report.site = optarg;
            break;
        case 'd':
            request.mining.depth = parse_count("--depth", optarg, 1);
            break;
        case 't':
            request.mining.tolerance = parse_fraction("--tolerance", optarg);
            break;
        default:
            request.output = optarg;
            break;
        }
    }
    Topic topic = request.report.topic;
    request.mining.keep_sketches = request.render == render_tidy;
    request.mining.find_motifs = topic == TOPIC_MOTIFS || topic == TOPIC_ALL ||
                                 request.render == render_json || request.render == render_html;
    if (request.render == render_tidy && names_plain_file(request.output)) {
        request.sites_output = format_string("%s" TIDY_SITES_SUFFIX, request.output);
    }
    request.inputs = optind < argc ? argv + optind : default_inputs;
    request.input_count = optind < argc ? (size_t)(argc - optind) : 1;
    return request;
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

static bool mine(MineRequest *request, Mining *mining) {
    Error error;
    if (!may_write(request, &error)) {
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

int main(int argc, char **argv) {
    MineRequest request = parse_request(argc, argv);
    Mining mining = {.options = request.mining};
    bool done = mine(&request, &mining);
    mining_free(&mining);
    free(request.sites_output);
    return done ? EXIT_SUCCESS : EXIT_TROUBLE;
}
