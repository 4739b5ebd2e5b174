#include "miner/findings/findings.h"

#include "core/trace/frame_names.h"

#include <math.h>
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

const Finding *finding_of(const Findings *findings, const Site *site) {
    const MapEntry *found = map_find(&findings->by_site, site->key);
    return found ? found->pointer : NULL;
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
    for (size_t i = 0; i < findings->target_count; i++) {
        free(findings->targets[i].text);
        free(findings->targets[i].advice);
        free((void *)findings->targets[i].sites);
    }
    free(findings->hint);
    free(findings->targets);
    free(findings->sites);
    free(findings->structure_targets);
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
    static const char *const names[] = {"none", "memoize", "delta", "rewrite"};
    return names[verdict];
}

const char *pattern_name(Pattern pattern) {
    static const char *const names[] = {
        [PATTERN_NONE] = "none",
        [PATTERN_INVARIANT] = "loop-invariant",
        [PATTERN_RECURRING] = "recurring",
        [PATTERN_DUPLICATE] = "duplicate",
        [PATTERN_GROWING] = "growing",
        [PATTERN_OVERLAP] = "overlap",
        [PATTERN_SLICES] = "few-changes",
        [PATTERN_NEAR] = "near-repeat",
        [PATTERN_DRIFT] = "drift",
        [PATTERN_SAME_MATRIX] = "same-matrix",
        [PATTERN_DUPLICATE_ROWS] = "duplicate-rows",
        [PATTERN_ACROSS] = "across-processes",
    };
    return pattern < FIRST_REWRITE_PATTERN ? names[pattern]
                                           : waste_name(rewrite_of_pattern(pattern));
}

const char *waste_name(WasteKind kind) {
    static const char *const names[WASTE_KIND_COUNT] = {[WASTE_SAME_MATRIX] = "same-matrix",
                                                        [WASTE_DUPLICATE_ROWS] = "duplicate-rows",
                                                        [WASTE_ZERO] = "zero",
                                                        [WASTE_IDENTITY] = "identity",
                                                        [WASTE_DIAGONAL] = "diagonal",
                                                        [WASTE_CONSTANT] = "constant",
                                                        [WASTE_TRIANGULAR] = "triangular",
                                                        [WASTE_SYMMETRIC] = "symmetric",
                                                        [WASTE_BATCH] = "batch",
                                                        [WASTE_TRANSPOSED] = "transposed",
                                                        [WASTE_ORDER] = "order",
                                                        [WASTE_INVERSE] = "inverse",
                                                        [WASTE_UNREAD] = "unread"};
    return names[kind];
}
