#include "miner/check/comparison.h"

#include "core/trace/frame_names.h"
#include "miner/check/matching.h"
#include "miner/check/unlisted.h"
#include "miner/files/summary/summary.h"
#include "miner/findings/names.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A name such as "operator[]" stands for itself too. */
static bool fits(const char *pattern, const char *text) {
    return text[0] && (strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0);
}

static bool fits_end_of_path(const char *pattern, const char *path) {
    while (!fits(pattern, path)) {
        path = strchr(path, '/');
        if (!path++) {
            return false;
        }
    }
    return true;
}

static bool fits_frame(const char *pattern, const Frame *frame) {
    Text name = {0};
    Text place = {0};
    frame_add_name(frame, &name);
    if (frame->line > 0) {
        text_format(&place, "%s:%" PRIu64, frame->file, frame->line);
    }
    bool found = fits(pattern, frame->function) || fits(pattern, text_string(&name)) ||
                 fits_end_of_path(pattern, frame->file) ||
                 fits_end_of_path(pattern, text_string(&place));
    text_free(&name);
    text_free(&place);
    return found;
}

static bool fits_site(const char *pattern, const Finding *finding) {
    const Site *site = finding->site;
    Text title = {0};
    add_site_title(finding, &title);
    bool found = fits(pattern, finding->name) || fits(pattern, text_string(&title)) ||
                 fits(pattern, site->label) || fits(pattern, routine_name(site->routine));
    text_free(&title);
    for (size_t i = 0; i < site->stack.count && !found; i++) {
        found = fits_frame(pattern, &site->stack.frames[i]);
    }
    return found;
}

/* Either side will do, since a line number fits only one of them after an edit. */
static void ignore(const char *pattern, Comparison *comparison) {
    bool used = false;
    for (size_t i = 0; i < comparison->count; i++) {
        Change *change = &comparison->changes[i];
        for (Side side = 0; side < SIDE_COUNT; side++) {
            if (change->sides[side] && fits_site(pattern, change->sides[side])) {
                change->kind = CHANGE_IGNORED;
                used = true;
            }
        }
    }
    if (!used) {
        string_set_add(&comparison->unused_patterns, pattern);
    }
}

/* Which worker gets which task decides whether a repeat falls within a process or across two, but
 * not their sum. It also decides which rows a worker has seen, and for those there is no such sum.
 */
static double steady_reuse(const Change *change, Side side) {
    if (!change->sides[side]) {
        return 0;
    }
    const Tally *tally = &change->sides[side]->site->tally;
    double within =
        is_shared(change) ? round(tally->repeat_flops) : (double)tally_whole_reusable(tally);
    return within + round(tally->worker_flops);
}

static void measure(Change *change) {
    change->reuse_rise = steady_reuse(change, SIDE_CURRENT) - steady_reuse(change, SIDE_BASELINE);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (change->sides[side]) {
            const Tally *tally = &change->sides[side]->site->tally;
            Total *amounts = change->amounts.of[side];
            amounts[MEASURE_FLOPS] = tally->flops;
            amounts[MEASURE_REUSABLE] = tally_whole_reusable(tally);
            amounts[MEASURE_CALLS] = tally->calls;
            amounts[MEASURE_NS] = tally->ns;
        }
    }
}

static ChangeKind kind_of(const Change *change) {
    const Finding *before = change->sides[SIDE_BASELINE];
    const Finding *after = change->sides[SIDE_CURRENT];
    if (!before || !after) {
        return before ? CHANGE_VANISHED : CHANGE_NEW;
    }
    if (lineless_key(before->site) != lineless_key(after->site)) {
        return CHANGE_MOVED;
    }
    /* A side that was only counted has no reuse to compare. */
    bool knows_reuse = before->coverage > 0 && after->coverage > 0;
    const double rises[] = {rise_of(&change->amounts, MEASURE_FLOPS),
                            knows_reuse ? change->reuse_rise : 0,
                            rise_of(&change->amounts, MEASURE_CALLS)};
    for (size_t i = 0; i < sizeof rises / sizeof *rises; i++) {
        if (rises[i] != 0) {
            return rises[i] > 0 ? CHANGE_GROWN : CHANGE_IMPROVED;
        }
    }
    return CHANGE_NONE;
}

static void net_rises_by_path(Comparison *comparison) {
    Map paths = {0}; /* path key -> Amounts */
    Change *end = comparison->changes + comparison->count;
    for (const Change *change = comparison->changes; change < end; change++) {
        Amounts *sum = map_item(&paths, change->path_key, sizeof *sum);
        for (Side side = 0; side < SIDE_COUNT && change->kind != CHANGE_IGNORED; side++) {
            sum->of[side][MEASURE_FLOPS] += change->amounts.of[side][MEASURE_FLOPS];
        }
    }
    for (Change *change = comparison->changes; change < end; change++) {
        const Amounts *sum = map_entry(&paths, change->path_key)->pointer;
        change->net_flops_rise =
            fmin(rise_of(&change->amounts, MEASURE_FLOPS), rise_of(sum, MEASURE_FLOPS));
    }
    map_free_with_pointers(&paths);
}

static int by_falling_size(const void *left, const void *right) {
    const Change *a = left;
    const Change *b = right;
    for (Measure measure = 0; measure < MEASURE_NS; measure++) {
        double first = fabs(rise_of(&a->amounts, measure));
        double second = fabs(rise_of(&b->amounts, measure));
        if (first != second) {
            return first > second ? -1 : 1;
        }
    }
    const Finding *first = latest_finding(a);
    const Finding *second = latest_finding(b);
    int order = strverscmp(first->name, second->name);
    order = order ? order : strverscmp(first->site->label, second->site->label);
    return order ? order
                 : strcmp(routine_name(first->site->routine), routine_name(second->site->routine));
}

static void add_to_totals(const Change *change, Amounts *totals) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
            totals->of[side][measure] += change->amounts.of[side][measure];
        }
    }
}

/* A share of a site's FLOPs: bursts fall elsewhere with another number of cores. */
static const double MOST_DRIFT_OF_BURSTS = 0.03;

/* Which calls are sampled can depend on their values and on their worker, and so on the run. */
static bool differs_by_sampling(const Change *change) {
    if (!change->sides[SIDE_BASELINE] || !change->sides[SIDE_CURRENT]) {
        return false;
    }
    const Tally *before = &change->sides[SIDE_BASELINE]->site->tally;
    const Tally *after = &change->sides[SIDE_CURRENT]->site->tally;
    double error = before->error_below + before->error_above + before->worker_error +
                   after->error_below + after->error_above + after->worker_error;
    /* Other sites may have left this one less of the budget, and a smaller sample misses repeats.
     */
    bool sees_less =
        change->reuse_rise < 0 && after->fingerprinted_calls != before->fingerprinted_calls;
    error += sees_less ? after->unknown_flops : 0;
    bool varies_by_run = before->distant_flops > 0 || is_shared(change) || sees_less;
    double most = varies_by_run ? error : fmin(error, MOST_DRIFT_OF_BURSTS * (double)after->flops);
    return error > 0 && before->calls == after->calls && before->flops == after->flops &&
           fabs(change->reuse_rise) <= most;
}

void compare(const Findings *const sides[SIDE_COUNT], const StringSet *ignored_patterns,
             Comparison *comparison) {
    Changes matched = match_sites(sides);
    *comparison = (Comparison){.changes = matched.items, .count = matched.count};
    for (size_t i = 0; i < comparison->count; i++) {
        Change *change = &comparison->changes[i];
        measure(change);
        change->path_key = lineless_key(latest_finding(change)->site);
        change->kind = sides[SIDE_BASELINE] ? kind_of(change) : CHANGE_NONE;
        change->has_same_reuse = differs_by_sampling(change);
    }
    if (sides[SIDE_BASELINE]) {
        comparison->unlisted = leave_out_unlisted(sides, comparison->changes, comparison->count);
    }
    for (size_t i = 0; i < ignored_patterns->count; i++) {
        ignore(ignored_patterns->items[i], comparison);
    }
    net_rises_by_path(comparison);
    qsort(comparison->changes, comparison->count, sizeof(Change), by_falling_size);
    for (size_t i = 0; i < comparison->count; i++) {
        const Change *change = &comparison->changes[i];
        comparison->kind_counts[change->kind]++;
        if (change->kind != CHANGE_IGNORED) {
            add_to_totals(change, &comparison->totals);
        }
    }
}

void comparison_free(Comparison *comparison) {
    free(comparison->changes);
    string_set_free(&comparison->unused_patterns);
    *comparison = (Comparison){0};
}
