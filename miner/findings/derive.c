#include "miner/findings/derive.h"

#include "miner/base/units.h"
#include "miner/findings/advice.h"
#include "miner/findings/names.h"
#include "miner/findings/rankings.h"
#include "miner/findings/rewrites.h"
#include "miner/findings/targets.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_REUSABLE = 0.05;
/* A formula does the same in most of its calls. In a few, a result may fit by chance. */
static const double LEAST_DOUBTFUL = 0.3;
static const double LEAST_RECUR = 0.2;
static const double MOST_DRIFT = 0.3;
/* A few close pairs among many unrelated calls say nothing about the site. */
static const double LEAST_DRIFTING_CALLS = 0.2;
static const double LEAST_NOTED = 0.01;

static double share(double part, double whole) {
    return fmin(1, ratio(part, whole));
}

static void add_rewrites(Finding *finding) {
    for (WasteKind kind = FIRST_REWRITE; kind < WASTE_KIND_COUNT; kind++) {
        Waste *waste = &finding->wastes[kind];
        /* An exact edit may leave no result to be read. */
        bool rests_on_unseen = kind == WASTE_ORDER || kind == WASTE_INVERSE;
        if (waste->share < (rests_on_unseen ? LEAST_DOUBTFUL : LEAST_REUSABLE) ||
            (kind == WASTE_UNREAD && finding->exact)) {
            *waste = (Waste){0};
        }
        if (waste->share > 0 && kind != WASTE_UNREAD) {
            finding->verdict = finding->exact ? finding->verdict : VERDICT_REWRITE;
            finding->exact = true;
            /* A batch has as many FLOPs, and takes less time. */
            finding->savings += kind == WASTE_BATCH ? 0 : finding->cost_share * waste->share;
            finding->seconds_saved += waste->seconds;
        }
    }
}

static void judge(Finding *finding, const DriftTally *drift) {
    const Tally *tally = &finding->site->tally;
    double drifting = ratio((double)drift->changed_pairs, (double)tally->fingerprinted_calls);
    double needless = finding->reusable;
    for (WasteKind kind = 0; kind < FIRST_REWRITE; kind++) {
        needless = fmin(1, needless + finding->wastes[kind].share);
    }
    if (needless >= LEAST_REUSABLE) {
        double whole = tally->repeat_flops + tally->wastes[WASTE_SAME_MATRIX].flops;
        double in_part = tally_delta_flops(tally) + tally->wastes[WASTE_DUPLICATE_ROWS].flops;
        finding->verdict = whole > in_part ? VERDICT_MEMOIZE : VERDICT_DELTA;
        finding->exact = true;
        finding->savings = finding->cost_share * needless;
        finding->seconds_saved = undelayed_seconds(tally, tally_needless_ns(tally));
    }
    add_rewrites(finding);
    if (finding->exact) {
        return;
    }
    if (finding->recur > LEAST_RECUR) {
        finding->verdict = VERDICT_MEMOIZE;
        finding->savings = finding->cost_share * finding->recur;
    } else if (finding->drift < MOST_DRIFT && drifting >= LEAST_DRIFTING_CALLS) {
        finding->verdict = VERDICT_DELTA;
        finding->savings = finding->cost_share * (1 - finding->drift);
    }
}

static Finding measure(const Site *site, const Findings *totals) {
    const Tally *tally = &site->tally;
    const DriftTally *drift = &tally->drifts[drifting_factor(tally->drifts)];
    double flops = (double)tally->flops;
    Finding finding = {
        .site = site,
        .seconds = (double)tally->ns / 1e9,
        .coverage = flops > 0 ? share((double)tally->fingerprinted_flops, flops) : 1,
        .repeats = (uint64_t)fmin(round(tally->repeats), 0x1p63),
        .recur =
            share(tally->matches, (double)tally_working_calls(tally) - (double)tally->first_calls),
        .drift = drift->pairs > 0 ? drift->distance / (double)drift->pairs : NAN,
        .reusable = share(tally_reusable_flops(tally), flops),
        .reusable_low = share(fmax(0, tally_reusable_flops(tally) - tally->error_below), flops),
        .reusable_high =
            share(tally_reusable_flops(tally) + tally->error_above + tally->unknown_flops, flops),
        .repeats_across_processes =
            (uint64_t)fmax(0, fmin(round(tally->across.calls),
                                   round((double)tally_working_calls(tally) - tally->repeats))),
        .estimated = tally->fingerprinted_flops < tally->flops || tally->error_below > 0,
        .witnessed = tally->witnessed_calls > 0,
    };
    for (WasteKind kind = 0; kind < WASTE_KIND_COUNT; kind++) {
        const WasteTally *waste = &tally->wastes[kind];
        finding.wastes[kind] =
            (Waste){share(waste->flops, flops), undelayed_seconds(tally, waste->ns)};
    }
    finding.cost_share = findings_cost_share(totals, flops, finding.seconds);
    judge(&finding, drift);
    return finding;
}

static int by_rank(const void *left, const void *right) {
    const Finding *a = left;
    const Finding *b = right;
    const double ranks[][2] = {{a->exact, b->exact},
                               {a->verdict != VERDICT_NONE, b->verdict != VERDICT_NONE},
                               {a->savings, b->savings},
                               {a->cost_share, b->cost_share}};
    for (size_t i = 0; i < sizeof ranks / sizeof *ranks; i++) {
        if (ranks[i][0] != ranks[i][1]) {
            return ranks[i][0] > ranks[i][1] ? -1 : 1;
        }
    }
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->site->label, b->site->label);
    return order ? order : (a->site->key > b->site->key) - (a->site->key < b->site->key);
}

static void link_sources(Findings *findings) {
    for (size_t i = 0; i < findings->site_count; i++) {
        map_entry(&findings->by_site, findings->sites[i].site->key)->pointer = &findings->sites[i];
    }
    for (size_t i = 0; i < findings->site_count; i++) {
        const Site *source = findings->sites[i].site->source;
        findings->sites[i].source = source ? finding_of(findings, source) : NULL;
    }
}

static void add_notes(Findings *findings, const char *prefix, const StringSet *sentences) {
    for (size_t i = 0; i < sentences->count; i++) {
        Text note = {0};
        text_add(&note, prefix);
        text_add_printable(&note, sentences->items[i]);
        string_set_add(&findings->notes, text_string(&note));
        text_free(&note);
    }
}

static void note_failures(Findings *findings) {
    const Roster *roster = &findings->mining->roster;
    StringSet sentences = {0};
    for (size_t i = 0; i < roster->failure_count; i++) {
        Text sentence = {0};
        add_failure_phrase(&roster->failures[i], &sentence);
        text_add(&sentence, ", so it may have done only a part of its work.");
        string_set_add(&sentences, text_string(&sentence));
        text_free(&sentence);
    }
    add_notes(findings, "The program ", &sentences);
    string_set_free(&sentences);
}

static void add_caveats(Findings *findings, bool witnessed) {
    Text note = {0};
    if (findings->coverage == 0) {
        text_add(&note, "No call was fingerprinted, so reuse is unknown. Record again without "
                        "OPSCOPE_DETAIL=counts to find it.");
    } else if (findings->coverage < 1) {
        text_format(&note,
                    "Reuse figures are estimates: %s of the FLOPs were fingerprinted. Calls and "
                    "FLOPs are exact. OPSCOPE_DETAIL=full looks at every call.",
                    show_share(findings->coverage).text);
    } else if (findings->estimated) {
        text_add(&note, "Reuse of rows and slices is estimated from a sample of the calls. "
                        "OPSCOPE_DETAIL=full looks at every call.");
    }
    if (note.length > 0) {
        string_set_add(&findings->notes, text_string(&note));
    }
    text_free(&note);
    if (witnessed) {
        string_set_add(&findings->notes,
                       "Findings marked witnessed have a large operand that was only sampled; "
                       "the result came out the same. OPSCOPE_DETAIL=full hashes it whole.");
    }
    if (findings->mining->inexact) {
        string_set_add(&findings->notes, "A tidy trace holds samples and no hashes, so none of "
                                         "its verdicts is exact.");
    }
    if (findings->mining->has_summary) {
        string_set_add(&findings->notes, "A summary keeps each site's cost and reuse. Shapes, "
                                         "operands, motifs and curves come only from traces.");
    }
    if (findings->mining->has_untimed_summary) {
        string_set_add(&findings->notes, "A summary that was saved without --times adds no time.");
    }
}

static void note_other_processes(Findings *findings) {
    const Finding *most = findings->sites;
    double flops = 0;
    uint64_t calls = 0;
    for (const Finding *finding = most; finding < findings->sites + findings->site_count;
         finding++) {
        calls += finding->repeats_across_processes;
        flops += finding->site->tally.across.flops;
        most = finding->site->tally.across.flops > most->site->tally.across.flops ? finding : most;
    }
    if (share(flops, (double)findings->flops) >= LEAST_NOTED) {
        Text note = {0};
        text_format(&note,
                    "Another process or rank had already made %s call%s, with %s of the FLOPs. "
                    "Most of that is at %s.",
                    show_count(calls).text, plural(calls),
                    show_share(share(flops, (double)findings->flops)).text, most->name);
        string_set_add(&findings->notes, text_string(&note));
        text_free(&note);
    }
}

static void note_served(Findings *findings) {
    for (size_t i = 0; i < findings->site_count; i++) {
        if (findings->sites[i].site->tally.served > 0) {
            string_set_add(&findings->notes,
                           "The cache was on. Calls that it served count with their "
                           "full FLOPs, and with the time that serving them took.");
        }
    }
}

static void sum_totals(const Mining *mining, Findings *findings) {
    double unseen_flops = 0;
    for (size_t i = 0; i < mining->site_count; i++) {
        const Tally *tally = &mining->sites[i]->tally;
        findings->calls += tally->calls;
        findings->flops += tally->flops;
        findings->seconds += (double)tally->ns / 1e9;
        findings->delayed_seconds += tally->delayed_ns / 1e9;
        unseen_flops += (double)(tally->flops - tally->fingerprinted_flops);
    }
    findings->coverage = 1 - share(unseen_flops, (double)findings->flops);
}

void findings_derive(const Mining *mining, Findings *findings) {
    *findings = (Findings){.mining = mining, .complete = mining->gaps.count == 0};
    sum_totals(mining, findings);
    findings->sites = allocate(mining->site_count, sizeof *findings->sites);
    for (size_t i = 0; i < mining->site_count; i++) {
        /* A trace can be cut between a site's name and its first call. */
        if (mining->sites[i]->tally.calls > 0) {
            findings->sites[findings->site_count++] = measure(mining->sites[i], findings);
        }
    }
    name_findings(findings->sites, findings->site_count);
    qsort(findings->sites, findings->site_count, sizeof *findings->sites, by_rank);
    link_sources(findings);
    rank_structure(findings);
    rank_motifs(findings);
    bool witnessed = false;
    for (size_t i = 0; i < findings->site_count; i++) {
        Finding *finding = &findings->sites[i];
        advise(finding, mining);
        findings->exact_savings += finding->exact ? finding->savings : 0;
        findings->approximate_savings += finding->exact ? 0 : finding->savings;
        findings->seconds_saved += finding->seconds_saved;
        findings->estimated |= finding->estimated;
        witnessed |= finding->witnessed && finding->exact;
    }
    rank_targets(findings);
    add_notes(findings, "Incomplete: ", &mining->gaps);
    note_failures(findings);
    add_caveats(findings, witnessed);
    note_other_processes(findings);
    note_served(findings);
    findings->hint = hint_at_watching(findings);
    add_notes(findings, "", &mining->notes);
}
