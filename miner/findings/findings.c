#include "miner/findings/findings.h"

#include "core/trace/frame_names.h"

#include <stdlib.h>

double findings_cost_share(const Findings *findings, double flops, double seconds) {
    return findings->mining->options.cost == COST_TIME ? ratio(seconds, findings->seconds)
                                                       : ratio(flops, (double)findings->flops);
}

double findings_program_share(const Findings *findings, const Tally *tally, double ns) {
    const Elapsed *elapsed = &findings->mining->elapsed;
    return elapsed->is_unknown
               ? NAN
               : ratio(ratio(ns, (double)tally->ns) * tally->run_ns, elapsed->span_ns);
}

double site_share(const Findings *findings, const Finding *finding) {
    const Tally *tally = &finding->site->tally;
    double share = findings_program_share(findings, tally, (double)tally->ns);
    return isnan(share) ? finding->cost_share : share;
}

DeltaKind largest_delta(const Tally *tally) {
    DeltaKind largest = DELTA_ROWS;
    for (DeltaKind kind = DELTA_ROWS; kind < DELTA_KIND_COUNT; kind++) {
        largest = tally->deltas[kind].flops > tally->deltas[largest].flops ? kind : largest;
    }
    return largest;
}

const Finding *finding_of(const Findings *findings, const Site *site) {
    const MapEntry *found = map_find(&findings->by_site, site->key);
    return found ? found->pointer : NULL;
}

void target_free(const Target *target) {
    free(target->text);
    free((void *)target->sites);
}

void findings_free(Findings *findings) {
    for (size_t i = 0; i < findings->site_count; i++) {
        free(findings->sites[i].name);
    }
    for (size_t i = 0; i < findings->motif_count; i++) {
        free(findings->motifs[i].description);
    }
    for (size_t i = 0; i < findings->target_count; i++) {
        target_free(&findings->targets[i]);
    }
    free(findings->targets);
    free(findings->hot_lines);
    free(findings->elsewhere);
    free(findings->stretches);
    free(findings->sites);
    free(findings->structure_targets);
    free(findings->motifs);
    map_free(&findings->by_site);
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
    bool found = !text || mentions(finding->name, text) || mentions(site->label, text) ||
                 mentions(routine_name(site->routine), text);
    for (size_t i = 0; i < site->stack.count && !found; i++) {
        Text frame = {0};
        frame_add_name(&site->stack.frames[i], &frame);
        found = mentions(text_string(&frame), text);
        text_free(&frame);
    }
    return found;
}

bool any_finding_matches(const Finding *const *findings, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++) {
        if (finding_matches(findings[i], text)) {
            return true;
        }
    }
    return !text;
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"none", "memoize", "delta", "rewrite"};
    return names[verdict];
}

double unrecorded_blas_share(const Findings *findings) {
    double share = 0;
    for (size_t i = 0; i < findings->elsewhere_count; i++) {
        share += findings->elsewhere[i].kind == CODE_BLAS ? findings->elsewhere[i].share : 0;
    }
    return share;
}
