#include "miner/findings/hot_lines.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"

#include <stdlib.h>

static uint64_t key_of(const Frame *frame, const Finding *finding) {
    return nonzero(mix(frame ? line_key_of(frame) : 0, routine_number(finding->site->routine)));
}

static uint64_t timed_key(const Stack *stack, Span routine) {
    return nonzero(fingerprint_bytes(stack_key(stack), routine));
}

/* From a call path and a routine's name to a site that is only timed. */
static Map list_timed(const Findings *findings) {
    Map timed = {0};
    for (const Finding *finding = findings->sites; finding < findings->sites + findings->site_count;
         finding++) {
        const Site *site = finding->site;
        if (is_timed_only(site->routine)) {
            map_entry(&timed, timed_key(&site->stack, span_of(routine_name(site->routine))))
                ->pointer = (void *)finding;
        }
    }
    return timed;
}

/* The site of the timed routine that made its calls; or else itself. */
static const Finding *outermost(const Map *timed, const Finding *finding) {
    const Stack *stack = &finding->site->stack;
    if (!stack_is_inside_lapack(stack)) {
        return finding;
    }
    /* Its name is one word of the function's, as in scipy_dgbsv_64_, or several. */
    Stack outer = {stack->frames + 1, stack->count - 1};
    for (const char *name = stack->frames->function; *name; name += *name == '_') {
        for (size_t length = strlen(name); length > 0; length--) {
            const MapEntry *found = strchr("_", name[length])
                                        ? map_find(timed, timed_key(&outer, (Span){name, length}))
                                        : NULL;
            if (found) {
                return found->pointer;
            }
        }
        name += strcspn(name, "_");
    }
    return finding;
}

static void add_site(HotLine *line, const Finding *finding, const Finding *outer,
                     const Findings *findings) {
    double share = site_share(findings, finding);
    if (!line->costliest || site_share(findings, outer) > site_share(findings, line->costliest)) {
        line->costliest = outer;
    }
    if (finding == outer) {
        line->calls += tally_working_calls(&finding->site->tally);
        line->flops += finding->site->tally.flops;
    }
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
    Map timed = list_timed(findings);
    Map places = {0}; /* key -> index + 1 */
    for (size_t i = 0; i < findings->site_count; i++) {
        const Finding *outer = outermost(&timed, &findings->sites[i]);
        const Frame *frame = line_of(edits, outer->site).frame;
        MapEntry *place = map_entry(&places, keys[i] = key_of(frame, outer));
        place->number = place->number ? place->number : ++findings->hot_line_count;
        lines[place->number - 1].frame = frame;
        add_site(&lines[place->number - 1], &findings->sites[i], outer, findings);
    }
    qsort(lines, findings->hot_line_count, sizeof *lines, by_share);
    for (size_t i = 0; i < findings->hot_line_count; i++) {
        map_entry(&places, key_of(lines[i].frame, lines[i].costliest))->number = i;
    }
    for (size_t i = 0; i < findings->site_count; i++) {
        findings->sites[i].hot_line = map_entry(&places, keys[i])->number;
    }
    map_free(&places);
    map_free(&timed);
    free(keys);
}
