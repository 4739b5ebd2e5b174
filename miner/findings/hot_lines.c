#include "miner/findings/hot_lines.h"

#include "core/base/mix.h"

#include <stdlib.h>

static uint64_t key_of(const Frame *frame, const Finding *finding) {
    return nonzero(mix(frame ? line_key_of(frame) : 0, routine_number(finding->site->routine)));
}

static void add_site(HotLine *line, const Finding *finding, const Findings *findings) {
    double share = site_share(findings, finding);
    if (!line->costliest || share > site_share(findings, line->costliest)) {
        line->costliest = finding;
    }
    line->calls += tally_working_calls(&finding->site->tally);
    line->flops += finding->site->tally.flops;
    line->share += share;
    line->seconds +=
        isnan(findings->program.seconds) ? finding->seconds : share * findings->program.seconds;
}

static int by_share(const void *left, const void *right) {
    const HotLine *a = left;
    const HotLine *b = right;
    int order = FALLING(a->share, b->share);
    return order ? order : RISING(a->costliest, b->costliest);
}

void rank_hot_lines(Findings *findings, const Edits *edits) {
    HotLine *lines = findings->hot_lines = allocate(findings->site_count, sizeof(HotLine));
    uint64_t *keys = allocate(findings->site_count, sizeof *keys);
    Map places = {0}; /* key -> index + 1 */
    for (size_t i = 0; i < findings->site_count; i++) {
        const Frame *frame = line_of(edits, findings->sites[i].site).frame;
        MapEntry *place = map_entry(&places, keys[i] = key_of(frame, &findings->sites[i]));
        place->number = place->number ? place->number : ++findings->hot_line_count;
        lines[place->number - 1].frame = frame;
        add_site(&lines[place->number - 1], &findings->sites[i], findings);
    }
    qsort(lines, findings->hot_line_count, sizeof *lines, by_share);
    for (size_t i = 0; i < findings->hot_line_count; i++) {
        map_entry(&places, key_of(lines[i].frame, lines[i].costliest))->number = i;
    }
    for (size_t i = 0; i < findings->site_count; i++) {
        findings->sites[i].hot_line = map_entry(&places, keys[i])->number;
    }
    map_free(&places);
    free(keys);
}
