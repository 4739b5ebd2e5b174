#include "miner/findings/rankings.h"

#include <stdlib.h>

static int by_falling_score(const void *left, const void *right) {
    const StructureTarget *a = left;
    const StructureTarget *b = right;
    int order = FALLING(a->score, b->score);
    order = order ? order : RISING(a->finding, b->finding);
    return order ? order : RISING(a->role, b->role);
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
            /* No kernel can use what is known only once it has run. */
            if (operand->structure.worth_ranking && role != ROLE_OUT) {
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
    int order = FALLING(a->cost_share, b->cost_share);
    order = order ? order : RISING(a->motif->kind, b->motif->kind);
    return order ? order : RISING(a->motif->key, b->motif->key);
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

bool operand_wants_prepack(const Finding *finding, Role role) {
    Motion motion = finding->operands[role].motion;
    bool should_go =
        finding->exact && finding->verdict == VERDICT_MEMOIZE && finding->kind != KIND_RECURRING;
    return !should_go && is_product(finding->site->routine) && role != ROLE_OUT &&
           (motion == MOTION_STATIONARY || motion == MOTION_CYCLING);
}
