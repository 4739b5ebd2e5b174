#include "miner/base/output_file.h"
#include "miner/check/judge.h"
#include "miner/check/missing_work.h"
#include "miner/check/output_formats.h"
#include "miner/cli/commands.h"
#include "miner/files/destination.h"
#include "miner/files/load.h"
#include "miner/files/summary/summary_writer.h"
#include "miner/files/trace/stray_traces.h"
#include "miner/findings/derive.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { FORMAT = FIRST_LONG_CODE, TOP, IGNORE, NO_BASELINE, SAVE, TIMES, INCOMPLETE, FIRST_LIMIT };
enum { DEFAULT_SHOWN = 10 };

#define LIMIT_OPTION(id, option, measure, whole, meaning)                                          \
    {option, FIRST_LIMIT + LIMIT_##id, "P", .help = (meaning)},

static const Option OPTIONS[] = {
    {.help = "Limits, where P is a percentage (5 or 5%) or off:"},
    EACH_LIMIT(LIMIT_OPTION) /* and */
    {"no-baseline", NO_BASELINE,
     .help = "every file is a TRACE; implied by --max-reusable and one file"},
    {"ignore", IGNORE, "PATTERN",
     .help = "leave out the sites with a function, file, label or name that fits this shell "
             "pattern; may be given several times"},
    {.help = "Summaries:"},
    {"save", SAVE, "SUMMARY",
     .help = "write a summary of the TRACEs, to commit as a baseline or to gather"},
    {"times", TIMES, .help = "keep times in it, which differ from run to run"},
    {"keep-incomplete", INCOMPLETE,
     .help = "save an incomplete input too, marked so that it never passes; and let a failed run "
             "replace a summary that lacks its failure"},
    {.help = "Output:"},
    {"format", FORMAT, "FORMAT", "text (default), json, markdown or github (annotations)",
     (const char *const[]){"text", "json", "markdown", "github", NULL}},
    {"top", TOP, "N", .help = "show the first N sites of each list (default 10)"},
    {"output", 'o', "FILE", .help = "write the report to FILE"},
    {0},
};

typedef struct {
    Rules rules;
    CheckOutput *write;
    size_t top;
    const char *output;
    char *save;
    bool times, keep_incomplete, no_baseline;
    bool asks_to_judge; /* some option was given that only a check has */
    bool asks_for_rise;
    char **inputs;
    size_t input_count;
} CheckRequest;

static double parse_limit(Limit limit, const char *value) {
    if (strcmp(value, "off") == 0) {
        return NAN;
    }
    char *end;
    double percent = strtod(value, &end);
    if (end == value || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0) {
        usage_error("--%s takes a percentage of 0 or more, such as 5 or 0.5%%, or off, not \"%s\"",
                    limit_option(limit), value);
    }
    return percent;
}

static void take_check_option(int option, CheckRequest *request) {
    static CheckOutput *const writers[] = {write_check_text, write_check_json, write_check_markdown,
                                           write_check_github};
    request->asks_to_judge = true;
    if (option >= FIRST_LIMIT) {
        Limit limit = (Limit)(option - FIRST_LIMIT);
        request->rules.percent[limit] = parse_limit(limit, optarg);
        request->asks_for_rise |= limit != LIMIT_REUSABLE && !isnan(request->rules.percent[limit]);
    } else if (option == FORMAT) {
        request->write = writers[option_choice()];
    } else if (option == TOP) {
        request->top = option_count(1);
    } else if (option == IGNORE) {
        string_set_add(&request->rules.ignored_patterns, optarg);
    } else if (option == NO_BASELINE) {
        request->no_baseline = true;
    } else {
        request->output = optarg;
    }
}

static void parse_options(int argc, char **argv, CheckRequest *request) {
    for (int option; (option = next_option(argc, argv, &check_command)) != -1;) {
        if (option == SAVE) {
            request->save = optarg;
        } else if (option == TIMES) {
            request->times = true;
        } else if (option == INCOMPLETE) {
            request->keep_incomplete = true;
        } else {
            take_check_option(option, request);
        }
    }
    request->inputs = argv + optind;
    request->input_count = (size_t)(argc - optind);
}

static void settle_check(CheckRequest *request) {
    double *limits = request->rules.percent;
    bool has_cap = !isnan(limits[LIMIT_REUSABLE]);
    if (request->times || request->keep_incomplete) {
        usage_error("--times and --keep-incomplete go with --save");
    }
    if (request->no_baseline && (!has_cap || request->asks_for_rise)) {
        usage_error("--no-baseline takes --max-reusable, and no limit on a change");
    }
    request->no_baseline |= has_cap && !request->asks_for_rise && request->input_count == 1;
    if (request->input_count < (request->no_baseline ? 1U : 2U)) {
        usage_error(request->no_baseline ? "name a trace" : "name a baseline and a trace");
    }
    bool has_limit = false;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (request->no_baseline && limit != LIMIT_REUSABLE) {
            limits[limit] = NAN;
        }
        has_limit |= !isnan(limits[limit]);
    }
    if (!has_limit) {
        usage_error("every limit is off, so there is nothing to check");
    }
}

static void parse_request(int argc, char **argv, CheckRequest *request) {
    *request = (CheckRequest){.write = write_check_text, .top = DEFAULT_SHOWN};
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        request->rules.percent[limit] = NAN;
    }
    request->rules.percent[LIMIT_FLOPS_RISE] = 5;
    request->rules.percent[LIMIT_REUSABLE_RISE] = 1;
    parse_options(argc, argv, request);
    if (!request->save) {
        settle_check(request);
    } else if (request->asks_to_judge) {
        usage_error("--save checks nothing, so it takes no limit, pattern or output option");
    } else if (request->input_count == 0 || !request->save[0]) {
        usage_error("--save takes the summary to write, then the traces to read");
    }
}

typedef struct {
    Mining mining;
    Findings findings;
    bool is_saved; /* a summary is the same however its parts were merged */
    bool readable;
} Input;

/* Whatever goes wrong becomes one of the judgement's problems. */
static void read_input(char *const *paths, size_t count, Input *input, Judgement *judgement) {
    input->readable = true;
    input->mining = (Mining){.options = DEFAULT_MINING_OPTIONS};
    for (size_t i = 0; i < count; i++) {
        Error error;
        if (!load_input(paths[i], &input->mining, &error)) {
            add_note(&judgement->problems, "%s", error.message);
            input->readable = false;
        }
    }
    find_stray_traces(paths, count, &input->mining.gaps,
                      input->is_saved ? NULL : &input->mining.notes);
    mining_finish(&input->mining);
    mining_forget_timed(&input->mining);
    findings_derive(&input->mining, &input->findings);
    if (input->readable) {
        judgement_check_input(judgement, &input->findings);
    }
}

static void print_sentences(const StringSet *sentences) {
    for (size_t i = 0; i < sentences->count; i++) {
        print_message("%s", sentences->items[i]);
    }
}

static void print_problems(const Judgement *judgement) {
    print_sentences(&judgement->problems);
    for (size_t i = 0; i < judgement->ruling_count && judgement->status == STATUS_UNDECIDED; i++) {
        if (judgement->rulings[i].status == STATUS_UNDECIDED) {
            print_message("cannot judge: %s", judgement->rulings[i].sentence);
        }
    }
}

/* Says what the saved run may lack. False where it would replace a summary that did not fail so. */
static bool check_replacement(CheckRequest *request, Input inputs[SIDE_COUNT]) {
    const Findings *sides[SIDE_COUNT] = {NULL, &inputs[SIDE_CURRENT].findings};
    if (content_of(request->save) == CONTENT_SUMMARY) {
        Judgement ignored = {0}; /* a damaged summary may be replaced */
        read_input(&request->save, 1, &inputs[SIDE_BASELINE], &ignored);
        judgement_free(&ignored);
        sides[SIDE_BASELINE] = &inputs[SIDE_BASELINE].findings;
    }
    Comparison comparison;
    StringSet signs = {0};
    compare(sides, &request->rules.ignored_patterns, &comparison);
    find_new_failures(sides, &comparison.totals, &signs);
    bool is_worse = sides[SIDE_BASELINE] && signs.count > 0;
    find_missing_ranks(sides, &signs);
    print_sentences(&signs);
    string_set_free(&signs);
    comparison_free(&comparison);
    return !is_worse || request->keep_incomplete;
}

static bool write_summary(const CheckRequest *request, const Mining *mining, Error *error) {
    OutputFile file;
    bool written = output_file_open(&file, request->save, error) &&
                   summary_write(mining, request->times, file.stream, error) &&
                   output_file_commit(&file, error);
    output_file_close(&file);
    return written;
}

static bool save(CheckRequest *request, Input inputs[SIDE_COUNT], Judgement *judgement,
                 Error *error) {
    if (!may_replace(request->save, CONTENT_SUMMARY, request->inputs, request->input_count,
                     error)) {
        return false;
    }
    Input *input = &inputs[SIDE_CURRENT];
    input->is_saved = true;
    read_input(request->inputs, request->input_count, input, judgement);
    print_problems(judgement);
    bool only_gaps = input->readable && input->mining.gaps.count > 0;
    if (judgement->problems.count > 0 && !(only_gaps && request->keep_incomplete)) {
        return fail(error, "nothing was saved%s",
                    only_gaps ? "; --keep-incomplete saves what there is" : "");
    }
    if (request->times && !mining_has_times(&input->mining)) {
        return fail(error, "--times needs call times, and an input has none");
    }
    if (!check_replacement(request, inputs)) {
        return fail(error, "nothing was saved. If the program is meant to end so, remove %s first",
                    request->save);
    }
    return write_summary(request, &input->mining, error);
}

static void hint_at_saving(const char *baseline, Judgement *judgement) {
    if (strcmp(baseline, "-") != 0 && access(baseline, F_OK) != 0) {
        add_note(&judgement->problems,
                 "To make the baseline, run: opscope check --save %s TRACE...", baseline);
    }
}

static bool check(const CheckRequest *request, Input inputs[SIDE_COUNT], Judgement *judgement,
                  Error *error) {
    if (!may_replace(request->output, CONTENT_TEXT, request->inputs, request->input_count, error)) {
        return false;
    }
    size_t baselines = request->no_baseline ? 0 : 1;
    if (baselines > 0) {
        read_input(request->inputs, baselines, &inputs[SIDE_BASELINE], judgement);
        hint_at_saving(request->inputs[0], judgement);
        judgement->sides[SIDE_BASELINE] = &inputs[SIDE_BASELINE].findings;
    }
    read_input(request->inputs + baselines, request->input_count - baselines, &inputs[SIDE_CURRENT],
               judgement);
    judgement->sides[SIDE_CURRENT] = &inputs[SIDE_CURRENT].findings;
    judge_run(judgement, &request->rules);
    print_problems(judgement);
    if (judgement->problems.count > 0 && request->write == write_check_text && !request->output) {
        return true; /* the report would only say the same again */
    }
    OutputFile file;
    bool written = output_file_open(&file, request->output, error);
    if (written) {
        request->write(judgement, request->top, file.stream);
        written = output_file_commit(&file, error);
    }
    output_file_close(&file);
    return written;
}

static int check_or_save(int argc, char **argv) {
    static CheckRequest request; /* a usage error exits while it holds the patterns */
    parse_request(argc, argv, &request);
    Input inputs[SIDE_COUNT] = {0};
    Judgement judgement = {0};
    Error error;
    bool done = request.save ? save(&request, inputs, &judgement, &error)
                             : check(&request, inputs, &judgement, &error);
    if (!done) {
        print_error(&error);
    }
    int status = done ? (int)judgement.status : EXIT_TROUBLE;
    judgement_free(&judgement);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        findings_free(&inputs[side].findings);
        mining_free(&inputs[side].mining);
    }
    string_set_free(&request.rules.ignored_patterns);
    return status;
}

const Command check_command = {
    .name = "check",
    .summary = "fail when a change added or duplicated work",
    .usages = {"[OPTIONS] BASELINE TRACE...", "--max-reusable P [--no-baseline] [OPTIONS] TRACE...",
               "--save SUMMARY [--times] [--keep-incomplete] TRACE..."},
    .about = "Fails when a change added or duplicated matrix work. BASELINE and each TRACE are a "
             "trace or a summary; - is standard input. Several TRACEs are merged by site.",
    .options = OPTIONS,
    .ending = "Exit status: 0 passed, 1 regression, 2 cannot judge or bad usage.",
    .main = check_or_save,
};
