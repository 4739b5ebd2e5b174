#include "miner/findings/rankings.h"

#include <math.h>
#include <stdlib.h>

static int by_falling_score(const void *left, const void *right) {
    const StructureTarget *a = left;
    const StructureTarget *b = right;
    if (a->score != b->score) {
        return a->score > b->score ? -1 : 1;
    }
    if (a->finding != b->finding) {
        return a->finding < b->finding ? -1 : 1;
    }
    return (int)a->role - (int)b->role;
}

void rank_structure(Findings *findings) {
    findings->structure_targets =
        allocate(findings->site_count * ROLE_COUNT, sizeof *findings->structure_targets);
    for (size_t i = 0; i < findings->site_count; i++) {
        Finding *finding = &findings->sites[i];
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const Versions *versions = &finding->site->versions[role];
            OperandFinding *operand = &finding->operands[role];
            operand->structure =
                structure_judge(&finding->site->structure[role], finding->site->routine.precision);
            operand->motion = versions_motion(versions);
            operand->versions = operand->motion == MOTION_STATIONARY ? 1 : versions->count;
            findings->sketched |= operand->structure.sketches > 0;
            if (operand->structure.worth_ranking) {
                findings->structure_targets[findings->structure_target_count++] = (StructureTarget){
                    finding, role, finding->cost_share * operand->structure.strength};
            }
        }
    }
    qsort(findings->structure_targets, findings->structure_target_count,
          sizeof *findings->structure_targets, by_falling_score);
}

static int by_falling_cost(const void *left, const void *right) {
    const MotifFinding *a = left;
    const MotifFinding *b = right;
    if (a->cost_share != b->cost_share) {
        return a->cost_share > b->cost_share ? -1 : 1;
    }
    if (a->motif->kind != b->motif->kind) {
        return (int)a->motif->kind - (int)b->motif->kind;
    }
    return (a->motif->key > b->motif->key) - (a->motif->key < b->motif->key);
}

void rank_motifs(Findings *findings) {
    const Motifs *motifs = &findings->mining->motifs;
    findings->motifs = allocate(motifs->count, sizeof *findings->motifs);
    findings->motif_count = motifs->count;
    for (size_t i = 0; i < motifs->count; i++) {
        const Motif *motif = &motifs->items[i];
        MotifFinding *found = &findings->motifs[i];
        *found = (MotifFinding){.motif = motif,
                                .count = (uint64_t)fmin(motif->count, 0x1p63),
                                .flops = total_of(fmin(motif->flops, (double)findings->flops)),
                                .seconds = fmin(motif->ns / 1e9, findings->seconds),
                                .description = motif_describe(motif)};
        found->cost_share = findings_cost_share(findings, (double)found->flops, found->seconds);
        for (size_t j = 0; j < motif->site_count; j++) {
            found->sites[j] = finding_of(findings, motif->sites[j]);
        }
    }
    qsort(findings->motifs, findings->motif_count, sizeof *findings->motifs, by_falling_cost);
}

const char *exploit_advice(Exploit exploit) {
    static const char *const sentences[EXPLOIT_COUNT] = {
        [EXPLOIT_UNKNOWN] = "",
        [EXPLOIT_SPARSE] = "Skip the zeros with a sparse or block-sparse kernel.",
        [EXPLOIT_LOW_RANK] = "Factor it into two thin matrices and multiply by those.",
        [EXPLOIT_OUTLIERS] = "Quantize per channel, or keep the large values apart.",
        [EXPLOIT_LUT] = "Store it in a few bits and multiply through a look-up table.",
        [EXPLOIT_COHERENT_ROWS] = "Work on the differences between rows, at lower precision.",
        [EXPLOIT_POSITIONAL] = "Prune the weak rows, or give each row its own scale.",
        [EXPLOIT_DENSE] = "",
    };
    return sentences[exploit];
}

bool operand_wants_prepack(const Finding *finding, Role role) {
    Motion motion = finding->operands[role].motion;
    bool should_go = finding->exact && finding->verdict == VERDICT_MEMOIZE &&
                     finding->pattern != PATTERN_RECURRING;
    return !should_go && is_product(finding->site->routine) && role != ROLE_OUT &&
           (motion == MOTION_STATIONARY || motion == MOTION_CYCLING);
}

bool motif_matches(const MotifFinding *motif, const char *site) {
    for (size_t i = 0; site && i < motif->motif->site_count; i++) {
        if (finding_matches(motif->sites[i], site)) {
            return true;
        }
    }
    return !site;
}
