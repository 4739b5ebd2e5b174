#include "miner/findings/derive.h"

#include "miner/findings/elsewhere.h"
#include "miner/findings/hot_lines.h"
#include "miner/findings/names.h"
#include "miner/findings/rankings.h"
#include "miner/findings/targets.h"
#include "miner/findings/verdicts.h"

#include <stdlib.h>

static int by_rank(const void *left, const void *right) {
    const Finding *a = left;
    const Finding *b = right;
    int order = FALLING(a->exact, b->exact);
    order = order ? order : FALLING(a->verdict != VERDICT_NONE, b->verdict != VERDICT_NONE);
    order = order ? order : FALLING(a->savings, b->savings);
    order = order ? order : FALLING(a->cost_share, b->cost_share);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->site->label, b->site->label);
    return order ? order : RISING(a->site->key, b->site->key);
}

static void link_sources(Findings *findings) {
    for (size_t i = 0; i < findings->site_count; i++) {
        map_entry(&findings->by_site, findings->sites[i].site->key)->pointer = &findings->sites[i];
    }
    for (size_t i = 0; i < findings->site_count; i++) {
        Finding *finding = &findings->sites[i];
        if (finding->kind == KIND_DUPLICATE && finding->site->source) {
            finding->source = finding_of(findings, finding->site->source);
        }
    }
}

static void sum_costs(const Mining *mining, Findings *findings) {
    double unseen_flops = 0;
    for (size_t i = 0; i < mining->site_count; i++) {
        const Tally *tally = &mining->sites[i]->tally;
        findings->calls += tally->calls;
        findings->flops += tally->flops;
        findings->seconds += (double)tally->ns / 1e9;
        findings->delayed_seconds += tally->delayed_ns / 1e9;
        unseen_flops += (double)(tally->flops - tally->fingerprinted_flops);
    }
    findings->coverage = 1 - share_of(unseen_flops, (double)findings->flops);
}

static void sum_savings(Findings *findings) {
    for (size_t i = 0; i < findings->site_count; i++) {
        const Finding *finding = &findings->sites[i];
        findings->exact_savings += finding->exact ? finding->savings : 0;
        findings->approximate_savings += finding->exact ? 0 : finding->savings;
        findings->seconds_saved += finding->seconds_saved;
        findings->estimated |= finding->estimated;
    }
}

static void sum_seen(Findings *findings) {
    double seen = 0;
    for (size_t i = 0; i < findings->site_count; i++) {
        seen += site_share(findings, &findings->sites[i]);
    }
    findings->program.seen_share = fmin(1, seen);
}

void findings_derive(const Mining *mining, Findings *findings) {
    *findings = (Findings){.mining = mining, .complete = mining->gaps.count == 0};
    const Elapsed *elapsed = &mining->elapsed;
    findings->program = elapsed->is_unknown ? (Program){NAN, NAN, NAN, NAN, NAN, NAN}
                                            : (Program){.seconds = elapsed->program_ns / 1e9};
    sum_costs(mining, findings);
    findings->sites = allocate(mining->site_count, sizeof *findings->sites);
    for (size_t i = 0; i < mining->site_count; i++) {
        /* A trace can be cut between a site's name and its first call. */
        if (mining->sites[i]->tally.calls > 0) {
            findings->sites[findings->site_count++] = judge_site(mining->sites[i], findings);
        }
    }
    name_findings(findings->sites, findings->site_count);
    qsort(findings->sites, findings->site_count, sizeof *findings->sites, by_rank);
    link_sources(findings);
    sum_savings(findings);
    rank_structure(findings);
    rank_motifs(findings);
    Sources sources = {.changed_after = mining->elapsed.began};
    Edits edits = edits_survey(findings, &sources);
    rank_hot_lines(findings, &edits);
    if (!elapsed->is_unknown) {
        sum_seen(findings);
        rank_elsewhere(findings);
        rank_stretches(findings, &edits);
    }
    rank_targets(findings, &edits);
    edits_free(&edits);
    sources_free(&sources);
}
