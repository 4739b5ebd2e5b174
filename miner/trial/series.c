#include "miner/trial/series.h"

#include "miner/base/printing.h"
#include "miner/compare/outputs.h"
#include "miner/run/launch.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

static Span map_copy(FILE *copy) {
    struct stat file;
    if (fstat(fileno(copy), &file) != 0 || file.st_size == 0) {
        return span_of("");
    }
    void *bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fileno(copy), 0);
    return (Span){checked(bytes == MAP_FAILED ? NULL : bytes), (size_t)file.st_size};
}

static void unmap_copy(Span bytes) {
    if (bytes.length > 0) {
        munmap((void *)bytes.data, bytes.length);
    }
}

static void compare_run(TrialSeries *series, const TrialRun *run, bool is_plain,
                        Agreement *agreement) {
    const TrialRun *reference = &series->reference;
    if (run->child.status != reference->child.status) {
        agreement->match = MATCH_DIFFERENT;
        (void)snprintf(agreement->where, sizeof agreement->where, "it ends with %s, not with %s",
                       show_status(run->child.status).text,
                       show_status(reference->child.status).text);
    }
    for (size_t i = 0; i < run->copy_count && (is_plain || agreement->match != MATCH_DIFFERENT);
         i++) {
        const char *name = i > 0 ? series->trial.files[i - 1] : "standard output";
        if (!run->copies[i]) {
            agreement->match = MATCH_DIFFERENT;
            (void)snprintf(agreement->where, sizeof agreement->where, "%.400s is not written",
                           name);
            return;
        }
        OutputPair pair = {name,
                           {map_copy(reference->copies[i]), &reference->circumstances},
                           {map_copy(run->copies[i]), &run->circumstances},
                           is_plain,
                           &series->rules,
                           agreement};
        compare_outputs(&pair);
        unmap_copy(pair.first.bytes);
        unmap_copy(pair.second.bytes);
    }
}

bool series_begin(TrialSeries *series, char *const *command) {
    series->trial.command = command;
    series->plain_environment = copy_environment();
    series->trial.input = repeated_input_open(command, &series->error);
    return series->trial.input != NULL;
}

bool series_run(TrialSeries *series, TrialOptions options, TrialRun *run) {
    series->files_are_plain = false;
    if (!run_trial(&series->trial, options, run, &series->error)) {
        return false;
    }
    series->interruption = run->child.interruption;
    return !series->interruption ||
           fail(&series->error, "interrupted%s",
                run->footprint.has_written ? "; a file that it writes may be incomplete, unless "
                                             "--compare names it"
                                           : "");
}

/* Runs that fail alike say nothing about the work that they never reached. */
bool series_expect_success(TrialSeries *series, const TrialRun *run, const char *which) {
    if (!child_started(&run->child)) {
        return fail(&series->error, "cannot judge: the program did not start");
    }
    if (run->child.status != 0) {
        return fail(&series->error, "cannot judge: %s failed with %s", which,
                    show_status(run->child.status).text);
    }
    for (size_t i = 0; i < series->trial.file_count; i++) {
        if (!run->copies[i + 1]) {
            return fail(&series->error, "cannot judge: %s did not write %s", which,
                        series->trial.files[i]);
        }
    }
    return true;
}

bool series_run_plain(TrialSeries *series, bool shows_errors, double *seconds) {
    TrialRun run;
    bool ran = series_run(series, (TrialOptions){series->plain_environment, shows_errors, false, 0},
                          &run) &&
               series_expect_success(series, &run,
                                     series->plain_runs ? "a later plain run" : "the plain run");
    *seconds = run.has_waited ? NAN : run.circumstances.seconds;
    series->files_are_plain = ran;
    series->writes_files = run.footprint.has_written || series->trial.file_count > 0;
    if (ran && series->plain_runs++ == 0) {
        series->reference = run;
        return true;
    }
    if (ran) {
        compare_run(series, &run, true, &series->steadiness);
    }
    trial_run_free(&run);
    return ran;
}

Agreement series_compare(TrialSeries *series, const TrialRun *run) {
    Agreement agreement = {0};
    compare_run(series, run, false, &agreement);
    return agreement;
}

bool series_output_is_reordered(const TrialSeries *series, const TrialRun *run) {
    Span first = map_copy(series->reference.copies[0]);
    Span second = map_copy(run->copies[0]);
    bool is_so = is_reordered(first, second);
    unmap_copy(first);
    unmap_copy(second);
    return is_so;
}

bool series_is_silent(const TrialSeries *series) {
    Span output = map_copy(series->reference.copies[0]);
    unmap_copy(output);
    return output.length == 0 && series->trial.file_count == 0;
}

int series_end(TrialSeries *series, int status) {
    if (series->plain_runs > 0 && !series->files_are_plain &&
        !restore_files(&series->trial, &series->reference, &series->error)) {
        print_error(&series->error);
        status = EXIT_TROUBLE;
    }
    trial_run_free(&series->reference);
    rules_free(&series->rules);
    free((void *)series->plain_environment);
    free((void *)series->trial.files);
    if (series->trial.input) {
        repeated_input_free(series->trial.input);
    }
    (void)fflush(stdout);
    return series->interruption ? end_like(W_EXITCODE(0, series->interruption)) : status;
}
