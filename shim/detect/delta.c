#include "shim/detect/delta.h"

#include "core/base/mix.h"
#include "core/cache/costs.h"
#include "shim/host/settings.h"
#include "shim/trace/note_rows.h"

enum {
    /* For this long a site has both factors digested, if small, to learn which one varies. */
    LEARNING_CALLS = 8,
    LEARNING_BYTES = 512 << 10,
    /* For this long its lines are kept for good, though none has come again. */
    PROMISING_CALLS = 256,
    /* A witnessed factor would otherwise go unread, so it gets only this many calls out of each
     * such stretch to show reuse of its own. */
    TRIAL_CALLS = 16,
    /* Remembering a shorter line takes longer than multiplying it, so a site has only so many in
     * which to show reuse. */
    SHORT_LINE_BYTES = 256,
    MOST_FRUITLESS_LINES = 1 << 19,
    /* Less than this could not make a verdict. */
    MATERIAL_ONE_IN = 20,
};

typedef struct {
    History *history;
    const VectorPath *path;
    const Call *call;
    const Digests *digests;
    Delta best;
} Search;

/* One way to see a call: this factor varies, and the other is fixed. */
typedef struct {
    Role varying;
    uint64_t key; /* of the fixed factor, with all else that must agree */
    FixedFactor *fixed;
} FactorSplit;

static uint64_t lines_of(const Call *call, Role role) {
    return role == ROLE_LHS ? call->shape.m : call->shape.n;
}

/* Keeps the best. True if this much is worth looking for again. */
static bool offer(Search *search, const FactorSplit *side, DeltaKind kind, uint64_t reused) {
    Shape shape = search->call->shape;
    Delta *best = &search->best;
    bool material = reused * MATERIAL_ONE_IN >= delta_extent(kind, shape);
    if ((__uint128_t)reused * delta_extent(best->kind, shape) >
        (__uint128_t)best->reused * delta_extent(kind, shape)) {
        best->kind = kind;
        best->reused = reused;
        best->distance = search->history->calls - side->fixed->call;
        best->material |= material;
    }
    return material;
}

/* Puts the digests of its lines in one scratch array, and of its slices in the next. */
static void digest(Search *search, Role operand, Role seen_as, size_t first_scratch) {
    uint64_t *lines = history_scratch(search->history, first_scratch);
    uint64_t *slices = history_scratch(search->history, first_scratch + 1);
    search->best.ns += operand_bytes(&search->call->operands[operand]) / DIGESTED_BYTES_PER_NS;
    search->path->digest_lines(&search->call->operands[operand],
                               &(LineDigests){.keys = history_keys(search->history),
                                              .sums = history_sums(search->history),
                                              .rows = seen_as == ROLE_LHS ? lines : slices,
                                              .columns = seen_as == ROLE_LHS ? slices : lines});
}

static bool match_lines(Search *search, const FactorSplit *side) {
    uint64_t *lines = history_scratch(search->history, 0);
    uint64_t count = lines_of(search->call, side->varying);
    /* A sample does not prove the fixed factor unchanged, but each line's result does. */
    bool needs_results = search->digests->witnessed == other_factor(side->varying);
    const uint64_t *results = history_scratch(search->history, 2);
    if (needs_results) {
        digest(search, ROLE_OUT, side->varying, 2);
    }
    for (uint64_t i = 0; i < count; i++) {
        uint64_t key = needs_results ? mix(side->key, results[i]) : side->key;
        lines[i] = lines[i] ? mix(key, lines[i]) : 0;
    }
    KeyCounts counts = history_add_keys(search->history, lines, count);
    search->best.ns += count * REMEMBERED_LINE_NS;
    bool has_copies = counts.copies * MATERIAL_ONE_IN >= count;
    search->best.copies[side->varying] = counts.copies;
    search->best.material |= has_copies;
    DeltaKind kind = side->varying == ROLE_LHS ? DELTA_ROWS : DELTA_COLUMNS;
    return offer(search, side, kind, counts.known) || has_copies;
}

static bool match_slices(Search *search, FactorSplit *side) {
    const FixedFactor *fixed = side->fixed;
    const uint64_t *slices = history_scratch(search->history, 1);
    uint64_t k = search->call->shape.k;
    uint64_t lines = lines_of(search->call, side->varying);
    uint64_t unchanged = 0;
    for (uint64_t i = 0; i < k && fixed->lines == lines; i++) {
        unchanged += (slices[i] != 0) & (slices[i] == fixed->slices[i]);
    }
    /* No part of the result speaks for a slice, so the fixed factor needs a steady record. */
    if (search->digests->witnessed == other_factor(side->varying) && !search->digests->confirmed) {
        unchanged = 0;
    }
    bool is_kept = history_keep_slices(search->history, &side->fixed, slices, k);
    side->fixed->lines = is_kept ? lines : 0;
    return offer(search, side, side->varying == ROLE_LHS ? DELTA_LHS_SLICES : DELTA_RHS_SLICES,
                 unchanged);
}

/* Digests pay only if the fixed factor comes again. Where the varying one is an old acquaintance
 * and the fixed one is not, as with weights and a fresh input, the roles are likely reversed. */
static bool is_worth_digesting(const Search *search, const DeltaHints *hints,
                               const FactorSplit sides[FACTOR_COUNT], Role varying) {
    if (hints->has_shown_reuse[varying] || settings.detail == DETAIL_FULL) {
        return true;
    }
    const Call *call = search->call;
    if (call->shape.k * element_size(call->routine.precision) < SHORT_LINE_BYTES &&
        hints->lines[varying] > MOST_FRUITLESS_LINES) {
        note_remark(search->history->output,
                    "A site's search of short rows reached its cap with no find, so delta savings "
                    "may be understated. OPSCOPE_DETAIL=full goes on.");
        return false;
    }
    bool fixed_is_known = sides[varying].fixed->call > 0;
    bool varying_is_known = sides[other_factor(varying)].fixed->call > 0;
    if (search->digests->witnessed == varying) {
        bool on_trial = (hints->calls - 1) % PROMISING_CALLS < TRIAL_CALLS;
        return on_trial && !varying_is_known;
    }
    bool learning =
        hints->calls <= LEARNING_CALLS && operand_bytes(&call->operands[varying]) <= LEARNING_BYTES;
    return fixed_is_known || !varying_is_known || learning;
}

static bool prepare(Search *search, const DeltaHints *hints, FactorSplit sides[FACTOR_COUNT]) {
    const Call *call = search->call;
    Shape shape = call->shape;
    bool promising = hints->calls < PROMISING_CALLS || hints->has_shown_reuse[ROLE_LHS] ||
                     hints->has_shown_reuse[ROLE_RHS] || settings.detail == DETAIL_FULL;
    if (!history_prepare(search->history, call, promising)) {
        return false;
    }
    uint64_t variant = call_variant(call);
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        Role other = other_factor(role);
        uint64_t key = fingerprint_shape(mix(variant + role, search->digests->factors[other]),
                                         (Shape){0, shape.k, lines_of(call, other)});
        sides[role] = (FactorSplit){role, key, history_fixed_factor(search->history, key)};
    }
    return sides[ROLE_LHS].fixed && sides[ROLE_RHS].fixed;
}

uint64_t delta_saved_ns(const Delta *delta, Shape shape, uint64_t call_ns) {
    __uint128_t ns = call_ns;
    uint64_t rows = (uint64_t)(ns * delta->copies[ROLE_LHS] / shape.m);
    uint64_t columns = (uint64_t)(ns * delta->copies[ROLE_RHS] / shape.n);
    uint64_t copied = rows > columns ? rows : columns;
    uint64_t reused = (uint64_t)(ns * delta->reused / delta_extent(delta->kind, shape));
    return reused > copied ? reused : copied;
}

Delta delta_examine(History *history, DeltaHints *hints, const VectorPath *path, const Call *call,
                    const Digests *digests) {
    Search search = {history, path, call, digests, {.kind = DELTA_NONE}};
    FactorSplit sides[FACTOR_COUNT];
    /* Zeros are sparsity, not reuse. */
    if (operand_is_zero(&call->operands[ROLE_LHS]) || operand_is_zero(&call->operands[ROLE_RHS]) ||
        !prepare(&search, hints, sides)) {
        return search.best;
    }
    history->calls++;
    hints->calls++;
    bool is_repeat = history_add_keys(history, &(uint64_t){digests->product}, 1).known > 0;
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        FixedFactor *fixed = sides[role].fixed;
        if (fixed->varying == digests->factors[role]) {
            continue;
        }
        /* A repeat has no line that is not known, but later calls may need its slices. */
        bool may_add = !is_repeat || hints->has_shown_reuse[role] || hints->calls <= LEARNING_CALLS;
        if (may_add && is_worth_digesting(&search, hints, sides, role)) {
            hints->lines[role] += lines_of(call, role);
            digest(&search, role, role, 0);
            bool found = match_lines(&search, &sides[role]);
            found |= match_slices(&search, &sides[role]);
            hints->has_shown_reuse[role] |= found && !is_repeat;
        } else {
            fixed->lines = 0;
        }
    }
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        sides[role].fixed->call = history->calls;
        sides[role].fixed->varying = digests->factors[role];
    }
    return is_repeat ? (Delta){.kind = DELTA_NONE, .ns = search.best.ns} : search.best;
}
