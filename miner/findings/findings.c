#include "miner/findings/findings.h"

#include "miner/base/units.h"
#include "miner/findings/advice.h"
#include "miner/findings/names.h"
#include "miner/findings/rankings.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_REUSABLE = 0.05;
static const double LEAST_RECUR = 0.2;
static const double MOST_DRIFT = 0.3;
/* A few close pairs among many unrelated calls say nothing about the site. */
static const double LEAST_DRIFTING_CALLS = 0.2;

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static double share(double part, double whole) {
    return fmin(1, ratio(part, whole));
}

static void judge(Finding *finding, const DriftTally *drift) {
    const Tally *tally = &finding->site->tally;
    double drifting = ratio((double)drift->changed_pairs, (double)tally->fingerprinted_calls);
    if (finding->reusable >= LEAST_REUSABLE) {
        bool mostly_repeats = tally->repeat_flops > tally_delta_flops(tally);
        finding->verdict = mostly_repeats ? VERDICT_MEMOIZE : VERDICT_DELTA;
        finding->exact = true;
        finding->savings = finding->cost_share * finding->reusable;
        finding->seconds_saved = tally->reusable_ns / 1e9;
    } else if (finding->recur > LEAST_RECUR) {
        finding->verdict = VERDICT_MEMOIZE;
        finding->savings = finding->cost_share * finding->recur;
    } else if (finding->drift < MOST_DRIFT && drifting >= LEAST_DRIFTING_CALLS) {
        finding->verdict = VERDICT_DELTA;
        finding->savings = finding->cost_share * (1 - finding->drift);
    }
}

double findings_cost_share(const Findings *findings, double flops, double seconds) {
    return findings->mining->options.cost == COST_TIME ? ratio(seconds, findings->seconds)
                                                       : ratio(flops, (double)findings->flops);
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
        .recur = share(tally->matches, (double)tally->calls - (double)tally->first_calls),
        .drift = drift->pairs > 0 ? drift->distance / (double)drift->pairs : NAN,
        .reusable = share(tally_reusable_flops(tally), flops),
        .estimated = tally->fingerprinted_flops < tally->flops || tally->error_below > 0,
        .witnessed = tally->witnessed_calls > 0,
    };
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

const Finding *finding_of(const Findings *findings, const Site *site) {
    const MapEntry *found = map_find(&findings->by_site, site->key);
    return found ? found->pointer : NULL;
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
}

static void sum_totals(const Mining *mining, Findings *findings) {
    double unseen_flops = 0;
    for (size_t i = 0; i < mining->site_count; i++) {
        const Tally *tally = &mining->sites[i]->tally;
        findings->calls += tally->calls;
        findings->flops += tally->flops;
        findings->seconds += (double)tally->ns / 1e9;
        unseen_flops += (double)(tally->flops - tally->fingerprinted_flops);
    }
    findings->coverage = 1 - share(unseen_flops, (double)findings->flops);
}

void findings_draw(const Mining *mining, Findings *findings) {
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
        advise(finding, mining->options.tolerance);
        findings->exact_savings += finding->exact ? finding->savings : 0;
        findings->approximate_savings += finding->exact ? 0 : finding->savings;
        findings->seconds_saved += finding->seconds_saved;
        findings->estimated |= finding->estimated;
        witnessed |= finding->witnessed && finding->exact;
    }
    add_notes(findings, "Incomplete: ", &mining->gaps);
    add_caveats(findings, witnessed);
    add_notes(findings, "", &mining->notes);
}

void findings_free(Findings *findings) {
    for (size_t i = 0; i < findings->site_count; i++) {
        free(findings->sites[i].name);
        free(findings->sites[i].evidence);
        free(findings->sites[i].advice);
        free(findings->sites[i].warning);
    }
    for (size_t i = 0; i < findings->motif_count; i++) {
        free(findings->motifs[i].description);
    }
    free(findings->sites);
    free(findings->targets);
    free(findings->motifs);
    map_free(&findings->by_site);
    string_set_free(&findings->notes);
    *findings = (Findings){0};
}

/* "model.c:4" is not meant to pick line 42. */
static bool mentions(const char *name, const char *text) {
    size_t length = strlen(text);
    const char *colon = strrchr(text, ':');
    bool ends_with_line = colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")];
    for (const char *at = name; (at = strstr(at, text)); at++) {
        if (!ends_with_line || at[length] < '0' || at[length] > '9') {
            return true;
        }
    }
    return false;
}

bool finding_matches(const Finding *finding, const char *text) {
    const Site *site = finding->site;
    bool found = mentions(finding->name, text) || mentions(site->label, text) ||
                 mentions(routine_name(site->routine), text);
    for (size_t i = 0; i < site->stack.count && !found; i++) {
        Text frame = {0};
        frame_add_name(&site->stack.frames[i], &frame);
        found = mentions(text_string(&frame), text);
        text_free(&frame);
    }
    return found;
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"none", "memoize", "delta"};
    return names[verdict];
}

const char *pattern_name(Pattern pattern) {
    static const char *const names[] = {
        [PATTERN_NONE] = "none",           [PATTERN_INVARIANT] = "loop-invariant",
        [PATTERN_RECURRING] = "recurring", [PATTERN_DUPLICATE] = "duplicate",
        [PATTERN_GROWING] = "growing",     [PATTERN_OVERLAP] = "overlap",
        [PATTERN_SLICES] = "few-changes",  [PATTERN_NEAR] = "near-repeat",
        [PATTERN_DRIFT] = "drift",
    };
    return names[pattern];
}
