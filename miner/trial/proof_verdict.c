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

static void print_speed(Terminal *terminal, Evidence *evidence) {
    size_t runs = evidence->proof->runs;
    double *ratios = allocate(runs, sizeof *ratios);
    for (size_t i = 0; i < runs; i++) {
        ratios[i] = evidence->plain_seconds[i] / evidence->cached_seconds[i];
    }
    double first = ratios[0];
    double typical = median(ratios, runs);
    terminal_print(terminal, STYLE_BOLD, "It runs %.2f times as fast", typical);
    if (runs > 1) {
        terminal_print(terminal, STYLE_PLAIN, " (%.2f to %.2f in %zu pairs of runs)", ratios[0],
                       ratios[runs - 1], runs);
    }
    terminal_print(terminal, STYLE_PLAIN, ": %s",
                   show_seconds(median(evidence->plain_seconds, runs)).text);
    terminal_print(terminal, STYLE_PLAIN, " plain, and %s with the cache.",
                   show_seconds(median(evidence->cached_seconds, runs)).text);
    if (evidence->proof->has_folder && runs > 1) {
        terminal_print(terminal, STYLE_PLAIN,
                       " The first pair gave %.2f; the others had its files in the folder.", first);
    }
    terminal_newline(terminal);
    terminal_print(terminal, STYLE_PLAIN, "The last timed run %s.",
                   text_string(&evidence->service));
    terminal_newline(terminal);
    free(ratios);
}

static void warn_of_no_output(Terminal *terminal, const Evidence *evidence) {
    struct stat output;
    if (evidence->proof->trial.file_count == 0 &&
        fstat(fileno(evidence->reference.copies[0]), &output) == 0 && output.st_size == 0) {
        terminal_print(
            terminal, STYLE_WARNING,
            "It prints nothing, so only its status was compared; --compare FILE adds a file.");
        terminal_newline(terminal);
    }
}

int print_proof(Evidence *evidence, Mining *mining) {
    Terminal terminal = {.out = stdout, .colour = wants_colour(stdout)};
    const Proof *proof = evidence->proof;
    if (evidence->plain_difference.length > 0) {
        terminal_print(
            &terminal, STYLE_WARNING,
            "Cannot judge: from one plain run to the next, %s. Fix its seeds, and leave out times.",
            text_string(&evidence->plain_difference));
        terminal_newline(&terminal);
        return EXIT_TROUBLE;
    }
    if (evidence->cached_difference.length > 0) {
        terminal_print(
            &terminal, STYLE_BAD, "Different: with the cache, %s. %s",
            text_string(&evidence->cached_difference),
            proof->allows_rounding
                ? "--allow-rounding can change last digits; --verify checks that it does no more."
                : "--verify names the call.");
        terminal_newline(&terminal);
        return EXIT_DIFFERENT;
    }
    terminal_print(&terminal, STYLE_GOOD, "The same: status%s standard output",
                   proof->trial.file_count > 0 ? "," : " and");
    if (proof->trial.file_count > 0) {
        terminal_print(&terminal, STYLE_GOOD, " and %zu file%s", proof->trial.file_count,
                       plural(proof->trial.file_count));
    }
    terminal_print(&terminal, STYLE_GOOD, " agree in every run.");
    terminal_newline(&terminal);
    warn_of_no_output(&terminal, evidence);
    print_speed(&terminal, evidence);
    Findings findings;
    mining_finish(mining);
    findings_derive(mining, &findings);
    Document served = {0};
    add_served(&served, &findings);
    write_as_text(&served, terminal.colour, stdout);
    findings_free(&findings);
    return EXIT_SUCCESS;
}
