#include "miner/advice/report_notes.h"

#include "miner/analysis/flow/unread.h"
#include "miner/base/sentences.h"
#include "miner/base/units.h"
#include "miner/findings/causes.h"

static const double LEAST_NOTED = 0.01, MUCH_DELAYED = 0.2;

void note_gaps(const Mining *mining, StringSet *notes) {
    for (size_t i = 0; i < mining->gaps.count; i++) {
        add_note(notes, "Incomplete: %s", mining->gaps.items[i]);
    }
    for (size_t i = 0; i < mining->roster.failure_count; i++) {
        Text failure = {0};
        add_failure_phrase(&mining->roster.failures[i], &failure);
        add_note(notes, "The program %s, so it may have done only a part of its work.",
                 text_string(&failure));
        text_free(&failure);
    }
}

static void note_sampling(const Findings *findings, StringSet *notes) {
    if (findings->coverage < 1) {
        add_note(notes,
                 "Reuse figures are estimates: %s of the FLOPs were fingerprinted. Calls and "
                 "FLOPs are exact. OPSCOPE_DETAIL=full looks at every call.",
                 show_share(findings->coverage).text);
    } else if (findings->estimated) {
        add_note(notes, "Reuse of rows and slices is estimated from a sample of the calls. "
                        "OPSCOPE_DETAIL=full looks at every call.");
    }
    for (size_t i = 0; i < findings->site_count; i++) {
        if (findings->sites[i].witnessed && findings->sites[i].exact) {
            add_note(notes, "Findings marked witnessed have a large operand that was only sampled; "
                            "the result came out the same. OPSCOPE_DETAIL=full hashes it whole.");
        }
    }
}

static void note_inputs(const Mining *mining, StringSet *notes) {
    if (mining->inexact) {
        add_note(notes,
                 "A tidy trace holds samples and no hashes, so none of its verdicts is exact.");
    }
    if (mining->has_summary) {
        add_note(notes, "A summary keeps each site's cost and reuse. Shapes, operands, motifs and "
                        "curves come only from traces.");
    }
    if (mining->has_untimed_summary) {
        add_note(notes, "A summary that was saved without --times adds no time.");
    }
}

static void note_other_processes(const Findings *findings, StringSet *notes) {
    const Finding *most = findings->sites;
    double flops = 0;
    uint64_t calls = 0;
    for (const Finding *finding = most; finding < findings->sites + findings->site_count;
         finding++) {
        calls += finding->repeats_across_processes;
        flops += finding->site->tally.across.flops;
        most = finding->site->tally.across.flops > most->site->tally.across.flops ? finding : most;
    }
    double share = share_of(flops, (double)findings->flops);
    if (share >= LEAST_NOTED) {
        add_note(notes,
                 "Another process or rank had already made %s, with %s of the FLOPs. "
                 "Most of that is at %s.",
                 show_counted(calls, "call").text, show_share(share).text, most->name);
    }
}

static void note_served(const Findings *findings, StringSet *notes) {
    for (size_t i = 0; i < findings->site_count; i++) {
        if (findings->sites[i].site->tally.served > 0) {
            add_note(notes, "The cache was on. Calls that it served count with their full FLOPs, "
                            "and with the time that serving them took.");
        }
    }
}

void note_delays(const Findings *findings, StringSet *notes) {
    double delayed = ratio(findings->delayed_seconds, findings->seconds);
    bool is_explained = false;
    for (size_t i = 0; i < findings->target_count; i++) {
        is_explained |= kind_is_contention(findings->targets[i].kind);
    }
    if (delayed >= MUCH_DELAYED && findings->program.seen_share >= MUCH_DELAYED && !is_explained) {
        add_note(notes, "%s: calls waited for a processor for %s of their time.",
                 fills_processors(findings->mining)
                     ? "The program has more busy threads than processors"
                     : "The machine was busy",
                 show_share(delayed).text);
    }
}

StringSet report_notes(const Findings *findings, bool with_method) {
    const Mining *mining = findings->mining;
    StringSet notes = {0};
    note_gaps(mining, &notes);
    if (findings->coverage == 0) {
        add_note(&notes, "No call was fingerprinted, so reuse is unknown. Record again without "
                         "OPSCOPE_DETAIL=counts to find it.");
    } else if (with_method) {
        note_sampling(findings, &notes);
    }
    note_inputs(mining, &notes);
    if (with_method) {
        note_other_processes(findings, &notes);
    }
    note_served(findings, &notes);
    for (size_t i = 0; i < mining->notes.count; i++) {
        add_note(&notes, "%s", mining->notes.items[i]);
    }
    return notes;
}

static bool is_worth_watching(const Finding *finding) {
    const double least_cost = 0.2;
    const Site *site = finding->site;
    Shape shape = site->shapes.count > 0 ? site->shapes.items[0].shape : (Shape){0};
    return finding->verdict == VERDICT_NONE && is_matrix_by_matrix(site->routine) &&
           finding->cost_share >= least_cost && shape.m >= LEAST_WATCHED_SIDE &&
           shape.n >= LEAST_WATCHED_SIDE && !stack_is_inside_lapack(&site->stack) &&
           site->tally.flops / site->tally.calls >= LEAST_WATCHED_FLOPS;
}

char *report_hint(const Findings *findings) {
    Text hint = {0};
    for (size_t i = 0; i < findings->site_count && hint.length == 0; i++) {
        const Finding *finding = &findings->sites[i];
        Reading reading = reading_of(&finding->site->tally);
        if (is_worth_watching(finding) && !findings->mining->was_watched) {
            text_format(&hint,
                        "The product at %s is costly, and shows no waste. opscope --watch "
                        "tells whether all of its result is read.",
                        finding->name);
        } else if (reading.unknown > reading.read && !reading.is_hardly_read) {
            text_format(&hint,
                        "Whether the result at %s is read is unknown: it lived too long, or the "
                        "kernel, another thread or a child may have read it.",
                        finding->name);
        }
    }
    return text_release(&hint);
}
