#include "miner/findings/savings.h"

#include "miner/findings/causes.h"

#include <stdlib.h>

static const double LEAST_ACROSS = 0.05; /* of a site's FLOPs */

static void savings_add(Savings *savings, Saving saving) {
    savings->items = with_room(savings->items, savings->count, sizeof saving);
    savings->items[savings->count++] = saving;
}

/* Each needless call counts with `kept` of its time. Returns what is left of the site's. */
static double add_needless_work(const Finding *finding, double kept, Savings *savings) {
    const Tally *tally = &finding->site->tally;
    bool reuses = finding->exact && finding->verdict != VERDICT_REWRITE;
    double reuse_ns = reuses ? fmin(tally_needless_ns(tally), (double)tally->ns) : 0;
    double left_ns = (double)tally->ns - reuse_ns;
    double reuse_savings = finding->savings;
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        if (KINDS[kind].is_rewrite && finding->wastes[kind].share > 0) {
            double ns = fmin(finding->wastes[kind].ns, left_ns);
            savings_add(savings, (Saving){finding, kind, kept * ns, waste_savings(finding, kind)});
            left_ns -= ns;
            reuse_savings -= waste_savings(finding, kind);
        }
    }
    if (reuses) {
        savings_add(savings, (Saving){finding, finding->kind, kept * reuse_ns, reuse_savings});
    }
    double across_ns = fmin(tally->across.ns, left_ns);
    if (across_ns > 0 && tally->across.flops > LEAST_ACROSS * (double)tally->flops) {
        savings_add(savings, (Saving){finding, KIND_ACROSS, kept * across_ns, 0});
        left_ns -= across_ns;
    }
    return kept * left_ns;
}

/* Returns what is left. */
static double add_cause(const Finding *finding, Cause cause, double left_ns, Savings *savings) {
    double ns = cause.share * left_ns;
    if (cause.kind && ns > 0) {
        savings_add(savings, (Saving){finding, cause.kind, ns, 0});
    }
    return fmax(0, left_ns - ns);
}

/* Waiting for threads comes first: it passes with the machine's load, and is not what a repeat
 * costs. Each later remedy gets its share of what the earlier ones have left. */
static void add_site(const Finding *finding, const Mining *mining, Savings *savings) {
    static CauseFinder *const FINDERS[] = {find_better_routine, find_small_calls, find_poor_library,
                                           find_idle_cores};
    const Site *site = finding->site;
    double site_ns = (double)site->tally.ns;
    if (!can_model(mining) || site_ns == 0) {
        add_needless_work(finding, 1, savings);
        return;
    }
    double own_ns = add_cause(finding, find_contention(site, mining, site_ns), site_ns, savings);
    double left_ns = add_needless_work(finding, own_ns / site_ns, savings);
    for (size_t i = 0; i < sizeof FINDERS / sizeof *FINDERS; i++) {
        left_ns = add_cause(finding, FINDERS[i](site, mining, own_ns), left_ns, savings);
    }
}

/* By FLOPs first, so that a target's kind and advice do not change with the clock. */
static int by_saving(const void *left, const void *right) {
    const Saving *a = left;
    const Saving *b = right;
    int order = FALLING(a->savings, b->savings);
    order = order ? order : RISING(KINDS[a->kind].is_cause, KINDS[b->kind].is_cause);
    order = order || !KINDS[a->kind].is_cause ? order : FALLING(a->ns, b->ns);
    order = order ? order : RISING(a->finding, b->finding);
    return order ? order : (int)a->kind - (int)b->kind;
}

Savings list_savings(const Findings *findings) {
    Savings savings = {0};
    for (size_t i = 0; i < findings->site_count; i++) {
        add_site(&findings->sites[i], findings->mining, &savings);
    }
    if (savings.count > 0) {
        qsort(savings.items, savings.count, sizeof(Saving), by_saving);
    }
    return savings;
}
