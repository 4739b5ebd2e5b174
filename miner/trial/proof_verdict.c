#include "miner/trial/proof_verdict.h"

#include "miner/base/printing.h"
#include "miner/base/statistics.h"
#include "miner/base/units.h"
#include "miner/document/renderers.h"
#include "miner/findings/derive.h"
#include "miner/report/sections.h"
#include "miner/trial/series_words.h"

#include <stdlib.h>

enum { EXIT_DIFFERENT = 1 };

static void add_speed(Document *document, Evidence *evidence) {
    size_t runs = evidence->proof->runs;
    double *ratios = allocate(runs, sizeof *ratios);
    for (size_t i = 0; i < runs; i++) {
        ratios[i] = evidence->plain_seconds[i] / evidence->cached_seconds[i];
    }
    double first = ratios[0];
    double typical = median(ratios, runs);
    Prose *line = document_sentence(document);
    bool is_noise = ratios[runs - 1] > 1 && (ratios[0] <= 1 || evidence->served == 0);
    prose_add(line, STYLE_BOLD,
              is_noise ? "No gain could be told from the noise. It ran %.2f times as fast"
                       : "It runs %.2f times as fast",
              typical);
    if (runs > 1) {
        prose_add(line, STYLE_PLAIN, " (%.2f to %.2f in %zu pairs of runs)", ratios[0],
                  ratios[runs - 1], runs);
    }
    prose_add(line, STYLE_PLAIN, ": %s", show_seconds(median(evidence->plain_seconds, runs)).text);
    prose_add(line, STYLE_PLAIN, " plain, and %s with the cache.",
              show_seconds(median(evidence->cached_seconds, runs)).text);
    if (evidence->proof->has_folder && runs > 1) {
        prose_add(line, STYLE_PLAIN,
                  " The first pair gave %.2f; the others had its files in the folder.", first);
    }
    prose_add(document_sentence(document), STYLE_PLAIN, "The last timed run %s.",
              text_string(&evidence->service));
    free(ratios);
}

static int add_difference(Prose *line, const Evidence *evidence) {
    const TrialSeries *series = evidence->proof->series;
    bool is_unsteady = series->steadiness.match == MATCH_DIFFERENT;
    char *difference =
        is_unsteady ? describe_unsteadiness(series) : describe_difference(&evidence->agreement);
    if (is_unsteady) {
        prose_add(line, STYLE_WARNING, "Cannot judge: %s", difference);
    } else if (evidence->is_reordered) {
        prose_add(line, STYLE_WARNING,
                  "Cannot judge: with the cache, it prints the same characters in another order. "
                  "If several processes print, leave that to one of them.");
    } else {
        prose_add(line, STYLE_BAD, "Different: with the cache, %s. %s", difference,
                  evidence->proof->allows_rounding
                      ? "These options can change last digits: --tolerance accepts that, and "
                        "--verify checks that they do no more."
                      : "--verify names the call.");
    }
    free(difference);
    return is_unsteady || evidence->is_reordered ? EXIT_TROUBLE : EXIT_DIFFERENT;
}

static void add_agreement(Document *document, const Evidence *evidence) {
    const TrialSeries *series = evidence->proof->series;
    size_t files = series->trial.file_count;
    Prose *line = document_sentence(document);
    prose_add(line, STYLE_GOOD, "The same: status%s standard output", files > 0 ? "," : " and");
    if (files > 0) {
        prose_add(line, STYLE_GOOD, " and %zu file%s", files, plural(files));
    }
    prose_add(line, STYLE_GOOD, " agree in every run");
    if (evidence->agreement.match == MATCH_CLOSE) {
        prose_add(line, STYLE_GOOD, ", within a relative difference of %.1e",
                  evidence->agreement.largest);
    }
    prose_add(line, STYLE_GOOD, ".");
    StringSet omissions = {0};
    note_omissions(series, &omissions);
    for (size_t i = 0; i < omissions.count; i++) {
        prose_add(document_sentence(document), STYLE_WARNING, "%s", omissions.items[i]);
    }
    string_set_free(&omissions);
}

static int add_verdict(Document *document, Evidence *evidence, Mining *mining) {
    if (has_differed(evidence)) {
        return add_difference(document_sentence(document), evidence);
    }
    add_agreement(document, evidence);
    add_speed(document, evidence);
    Findings findings;
    mining_finish(mining);
    findings_derive(mining, &findings);
    add_served(document, &findings, evidence->proof->shows_reasons);
    findings_free(&findings);
    return EXIT_SUCCESS;
}

int print_proof(Evidence *evidence, Mining *mining) {
    Document document = {0};
    int status = add_verdict(&document, evidence, mining);
    write_as_text(&document, wants_colour(stdout), stdout);
    return status;
}
