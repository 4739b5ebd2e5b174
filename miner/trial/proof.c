#include "miner/trial/proof.h"

#include "miner/base/printing.h"
#include "miner/base/progress.h"
#include "miner/run/launch.h"
#include "miner/run/shared_totals.h"
#include "miner/trial/scratch_trace.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool run_once(Evidence *evidence, bool is_cached, bool is_first, TrialRun *run) {
    const Proof *proof = evidence->proof;
    reset_totals(proof->totals);
    /* The pairs, a second plain run for a single pair, a first one that was not timed, and the run
     * that names the lines. */
    uint64_t expected = 2 * proof->runs + (proof->runs == 1) + evidence->reference.has_waited + 1;
    evidence->started_runs++;
    progress_of_runs(evidence->started_runs, larger(expected, evidence->started_runs),
                     is_cached ? "cached" : "plain", is_first);
    if (!run_trial(&proof->trial, is_cached ? NULL : proof->plain_environment, is_first, run,
                   &evidence->error)) {
        return false;
    }
    evidence->interruption = run->child.interruption;
    return !evidence->interruption || fail(&evidence->error, "interrupted");
}

static bool run_and_compare(Evidence *evidence, bool is_cached, bool is_first, double *seconds) {
    TrialRun run;
    Text *difference = is_cached ? &evidence->cached_difference : &evidence->plain_difference;
    bool ran = run_once(evidence, is_cached, is_first, &run);
    if (ran && is_cached && difference->length == 0) {
        evidence->is_reordered = trial_output_is_reordered(&evidence->reference, &run);
    }
    if (ran && difference->length == 0 &&
        !trial_runs_differ(&evidence->proof->trial, &evidence->reference, &run, difference) &&
        evidence->proof->totals->different > 0) {
        text_add(difference, "--verify finds a served call that differs");
    }
    *seconds = run.seconds;
    trial_run_free(&run);
    return ran;
}

/* Runs that fail alike say nothing about the work that they never reached. */
static bool has_succeeded(const Child *child, Error *error) {
    if (!child_started(child)) {
        return fail(error, "cannot judge: the program did not start");
    }
    return child->status == 0 || fail(error, "cannot judge: the plain run failed with %s",
                                      show_status(child->status).text);
}

static bool run_reference(Evidence *evidence) {
    const Trial *trial = &evidence->proof->trial;
    TrialRun *reference = &evidence->reference;
    if (!run_once(evidence, false, true, reference) ||
        !has_succeeded(&reference->child, &evidence->error)) {
        return false;
    }
    for (size_t i = 0; i < trial->file_count; i++) {
        if (!reference->copies[i + 1]) {
            return fail(&evidence->error, "cannot judge: the plain run did not write %s",
                        trial->files[i]);
        }
    }
    evidence->plain_seconds[0] = reference->seconds;
    /* A slow writer of its input would pass for a gain of the cache. */
    return !reference->has_waited ||
           run_and_compare(evidence, false, false, &evidence->plain_seconds[0]);
}

/* Even for one pair there is a second plain run, without which a difference would prove nothing. */
static bool run_pairs(Evidence *evidence) {
    const Proof *proof = evidence->proof;
    bool ran = run_reference(evidence);
    for (uint64_t i = 0; ran && i < proof->runs && evidence->plain_difference.length == 0; i++) {
        ran = run_and_compare(evidence, true, i == 0, &evidence->cached_seconds[i]);
        text_truncate(&evidence->service, 0);
        totals_describe(proof->totals, &evidence->service);
        evidence->served += proof->totals->served;
        bool differs = evidence->cached_difference.length > 0;
        if (ran && (i + 1 < proof->runs || i == 0 || differs)) {
            ran = run_and_compare(evidence, false, false, &evidence->plain_seconds[i + 1]);
        }
        if (differs) {
            break;
        }
    }
    return ran;
}

/* Naming lines takes a trace, which would slow the runs that are timed. */
static bool trace_one_more(Evidence *evidence, Mining *mining) {
    double seconds;
    char *folder = scratch_trace_begin(&evidence->error);
    set_variable("OPSCOPE_DETAIL", "counts");
    bool ran = folder && run_and_compare(evidence, true, false, &seconds);
    return folder && scratch_trace_end(folder, ran ? mining : NULL, &evidence->error) && ran;
}

int prove(const Proof *proof) {
    Evidence evidence = {.proof = proof,
                         .plain_seconds = allocate(proof->runs + 1, sizeof(double)),
                         .cached_seconds = allocate(proof->runs, sizeof(double))};
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    bool ran = run_pairs(&evidence);
    if (ran && evidence.served > 0 &&
        evidence.plain_difference.length + evidence.cached_difference.length == 0) {
        ran = trace_one_more(&evidence, &mining);
    }
    progress_erase();
    if (!ran) {
        print_error(&evidence.error);
    }
    int verdict = ran ? print_proof(&evidence, &mining) : EXIT_TROUBLE;
    mining_free(&mining);
    trial_run_free(&evidence.reference);
    text_free(&evidence.plain_difference);
    text_free(&evidence.cached_difference);
    text_free(&evidence.service);
    free(evidence.plain_seconds);
    free(evidence.cached_seconds);
    return evidence.interruption ? end_like(W_EXITCODE(0, evidence.interruption)) : verdict;
}
