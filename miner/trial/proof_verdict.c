#include "miner/trial/proof_verdict.h"

#include "miner/base/printing.h"
#include "miner/base/units.h"
#include "miner/document/renderers.h"
#include "miner/findings/derive.h"
#include "miner/report/sections.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { EXIT_DIFFERENT = 1 };

static int rising(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts the values. */
static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, rising);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static void add_speed(Document *document, Evidence *evidence) {
    size_t runs = evidence->proof->runs;
    double *ratios = allocate(runs, sizeof *ratios);
    for (size_t i = 0; i < runs; i++) {
        ratios[i] = evidence->plain_seconds[i] / evidence->cached_seconds[i];
    }
    double first = ratios[0];
    double typical = median(ratios, runs);
    Prose *line = document_sentence(document);
    prose_add(line, STYLE_BOLD, "It runs %.2f times as fast", typical);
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

static void warn_of_no_output(Document *document, const Evidence *evidence) {
    struct stat output;
    if (evidence->proof->trial.file_count == 0 &&
        fstat(fileno(evidence->reference.copies[0]), &output) == 0 && output.st_size == 0) {
        prose_add(
            document_sentence(document), STYLE_WARNING,
            "It prints nothing, so only its status was compared; --compare FILE adds a file.");
    }
}

static int add_verdict(Document *document, Evidence *evidence, Mining *mining) {
    Prose *line = document_sentence(document);
    const Proof *proof = evidence->proof;
    if (evidence->plain_difference.length > 0) {
        prose_add(
            line, STYLE_WARNING,
            "Cannot judge: from one plain run to the next, %s. Fix its seeds, and leave out times.",
            text_string(&evidence->plain_difference));
        return EXIT_TROUBLE;
    }
    if (evidence->is_reordered) {
        prose_add(line, STYLE_WARNING,
                  "Cannot judge: with the cache, it prints the same characters in another order. "
                  "If several processes print, leave that to one of them.");
        return EXIT_TROUBLE;
    }
    if (evidence->cached_difference.length > 0) {
        prose_add(
            line, STYLE_BAD, "Different: with the cache, %s. %s",
            text_string(&evidence->cached_difference),
            proof->allows_rounding
                ? "--allow-rounding can change last digits; --verify checks that it does no more."
                : "--verify names the call.");
        return EXIT_DIFFERENT;
    }
    prose_add(line, STYLE_GOOD, "The same: status%s standard output",
              proof->trial.file_count > 0 ? "," : " and");
    if (proof->trial.file_count > 0) {
        prose_add(line, STYLE_GOOD, " and %zu file%s", proof->trial.file_count,
                  plural(proof->trial.file_count));
    }
    prose_add(line, STYLE_GOOD, " agree in every run.");
    warn_of_no_output(document, evidence);
    add_speed(document, evidence);
    Findings findings;
    mining_finish(mining);
    findings_derive(mining, &findings);
    add_served(document, &findings);
    findings_free(&findings);
    return EXIT_SUCCESS;
}

int print_proof(Evidence *evidence, Mining *mining) {
    Document document = {0};
    int status = add_verdict(&document, evidence, mining);
    write_as_text(&document, wants_colour(stdout), stdout);
    return status;
}
