#include "miner/trial/proof.h"

#include "miner/base/printing.h"
#include "miner/base/progress.h"
#include "miner/run/launch.h"
#include "miner/run/shared_totals.h"
#include "miner/trial/scratch_trace.h"

#include <math.h>
#include <stdlib.h>

static void announce(Evidence *evidence, const char *kind, bool shows_errors) {
    evidence->started_runs++;
    progress_of_runs(evidence->started_runs,
                     larger(evidence->expected_runs, evidence->started_runs), kind, shows_errors);
}

/* A slow writer of its input would pass for a gain of the cache. */
static bool run_plain(Evidence *evidence, double *seconds) {
    TrialSeries *series = evidence->proof->series;
    bool is_first = series->plain_runs == 0;
    announce(evidence, "plain", is_first);
    bool ran = series_run_plain(series, is_first, seconds);
    if (ran && isnan(*seconds)) {
        evidence->expected_runs++;
        announce(evidence, "plain", false);
        ran = series_run_plain(series, false, seconds);
    }
    return ran;
}

static void keep_worse(Evidence *evidence, Agreement agreement) {
    if (agreement.match != MATCH_DIFFERENT && evidence->proof->totals->different > 0) {
        agreement =
            (Agreement){MATCH_DIFFERENT, .where = "--verify finds a served call that differs"};
    }
    if (agreement.match > evidence->agreement.match ||
        agreement.largest > evidence->agreement.largest) {
        evidence->agreement = agreement;
    }
}

/* A plain run follows where it is wanted, or where only that can show that a difference is one. */
static bool run_cached(Evidence *evidence, bool wants_plain, double *seconds,
                       double *plain_seconds) {
    const Proof *proof = evidence->proof;
    TrialSeries *series = proof->series;
    bool is_first = evidence->service.length == 0;
    reset_totals(proof->totals);
    announce(evidence, "cached", is_first);
    TrialRun run;
    bool ran = series_run(series, (TrialOptions){.shows_errors = is_first}, &run);
    *seconds = run.circumstances.seconds;
    if (ran && (wants_plain || series_compare(series, &run).match == MATCH_DIFFERENT)) {
        ran = run_plain(evidence, plain_seconds);
    }
    if (ran) {
        keep_worse(evidence, series_compare(series, &run));
        evidence->is_reordered = series_output_is_reordered(series, &run);
    }
    trial_run_free(&run);
    return ran;
}

/* Even for one pair there is a second plain run, without which sameness would prove little. */
static bool run_pairs(Evidence *evidence) {
    const Proof *proof = evidence->proof;
    bool ran = run_plain(evidence, &evidence->plain_seconds[0]);
    for (uint64_t i = 0; ran && i < proof->runs && !has_differed(evidence); i++) {
        ran = run_cached(evidence, i + 1 < proof->runs || i == 0, &evidence->cached_seconds[i],
                         &evidence->plain_seconds[i + 1]);
        text_truncate(&evidence->service, 0);
        totals_describe(proof->totals, false, &evidence->service);
        evidence->served += totals_served(proof->totals);
    }
    return ran;
}

/* Naming lines takes a trace, which would slow the runs that are timed. */
static bool trace_one_more(Evidence *evidence, Mining *mining) {
    double seconds;
    Error *error = &evidence->proof->series->error;
    char *folder = scratch_trace_begin(error);
    set_variable("OPSCOPE_DETAIL", "counts");
    set_variable("OPSCOPE_STATS", evidence->proof->shows_reasons ? "1" : "0");
    bool ran = folder && run_cached(evidence, false, &seconds, &seconds);
    return folder && scratch_trace_end(folder, ran ? mining : NULL, error) && ran;
}

int prove(const Proof *proof) {
    /* The pairs, a second plain run for a single pair, and the run that names the lines. */
    Evidence evidence = {.proof = proof,
                         .plain_seconds = allocate(proof->runs + 1, sizeof(double)),
                         .cached_seconds = allocate(proof->runs, sizeof(double)),
                         .expected_runs = 2 * proof->runs + (proof->runs == 1) + 1};
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    bool ran = run_pairs(&evidence);
    if (ran && (evidence.served > 0 || proof->shows_reasons) && !has_differed(&evidence)) {
        ran = trace_one_more(&evidence, &mining);
    }
    progress_erase();
    if (!ran) {
        print_error(&proof->series->error);
    }
    int verdict = ran ? print_proof(&evidence, &mining) : EXIT_TROUBLE;
    mining_free(&mining);
    text_free(&evidence.service);
    free(evidence.plain_seconds);
    free(evidence.cached_seconds);
    return verdict;
}
