#include "shim/delta.h"

#include "core/mix.h"
#include "shim/settings.h"

/* For this long a site has both factors digested, to learn which one varies. */
enum { LEARNING_CALLS = 8 };

/* Slices against a witnessed factor need its hash, which is worth taking for this much. */
enum { WORTHWHILE_SLICES = 20 }; /* one in so many */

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
    Pairing *pairing;
} Side;

static uint64_t lines_of(const Call *call, Role role) {
    return role == ROLE_LHS ? call->shape.m : call->shape.n;
}

static void offer(Search *search, const Side *side, DeltaKind kind, uint64_t reused) {
    Shape shape = search->call->shape;
    Delta *best = &search->best;
    if ((__uint128_t)reused * delta_extent(best->kind, shape) >
        (__uint128_t)best->reused * delta_extent(kind, shape)) {
        *best = (Delta){kind, reused, search->history->calls - side->pairing->call};
    }
}

/* Puts the digests of its lines in one scratch array, and of its slices in the next. */
static void digest(const Search *search, Role operand, Role seen_as, size_t first_scratch) {
    uint64_t *lines = history_scratch(search->history, first_scratch);
    uint64_t *slices = history_scratch(search->history, first_scratch + 1);
    search->path->digest_lines(&search->call->operands[operand],
                               &(LineDigests){.keys = search->history->keys,
                                              .rows = seen_as == ROLE_LHS ? lines : slices,
                                              .columns = seen_as == ROLE_LHS ? slices : lines});
}

static uint64_t match_lines(Search *search, const Side *side) {
    uint64_t *lines = history_scratch(search->history, 0);
    uint64_t count = lines_of(search->call, side->varying);
    /* A sample does not prove the fixed factor unchanged, but each line's result does. */
    const uint64_t *results = NULL;
    if (search->digests->witnessed == other_factor(side->varying)) {
        digest(search, ROLE_OUT, side->varying, 2);
        results = history_scratch(search->history, 2);
    }
    for (uint64_t i = 0; i < count; i++) {
        uint64_t key = results ? mix(side->key, results[i]) : side->key;
        lines[i] = lines[i] ? mix(key, lines[i]) : 0;
    }
    uint64_t reused = history_count_and_add(search->history, lines, count);
    offer(search, side, side->varying == ROLE_LHS ? DELTA_ROWS : DELTA_COLUMNS, reused);
    return reused;
}

static uint64_t match_slices(Search *search, const Side *side) {
    Pairing *pairing = side->pairing;
    const uint64_t *slices = history_scratch(search->history, 1);
    uint64_t k = search->call->shape.k;
    uint64_t lines = lines_of(search->call, side->varying);
    uint64_t unchanged = 0;
    for (uint64_t i = 0; i < k && pairing->lines == lines; i++) {
        unchanged += (slices[i] != 0) & (slices[i] == pairing->slices[i]);
    }
    Role fixed = other_factor(side->varying);
    if (search->digests->witnessed == fixed) {
        uint64_t before = pairing->fixed_whole;
        bool worthwhile = unchanged * WORTHWHILE_SLICES >= k;
        pairing->fixed_whole =
            worthwhile ? fingerprint_operand(search->path, &search->call->operands[fixed]) : 0;
        unchanged = worthwhile && pairing->fixed_whole == before ? unchanged : 0;
    }
    offer(search, side, side->varying == ROLE_LHS ? DELTA_LHS_SLICES : DELTA_RHS_SLICES, unchanged);
    pairing->lines = history_keep_slices(search->history, pairing, slices, k) ? lines : 0;
    return unchanged;
}

/* Digests pay only if the fixed factor comes again. Where the varying one is an old acquaintance
 * and the fixed one is not, as with weights and a fresh input, the roles are likely reversed. */
static bool is_worth_digesting(const Search *search, const DeltaHints *hints,
                               const Side sides[FACTOR_COUNT], Role varying) {
    bool fixed_is_known = sides[varying].pairing->call > 0;
    bool varying_is_known = sides[other_factor(varying)].pairing->call > 0;
    if (search->digests->witnessed == varying) {
        return !varying_is_known || hints->fruitful[varying];
    }
    return fixed_is_known || !varying_is_known || hints->fruitful[varying] ||
           hints->calls <= LEARNING_CALLS || settings.detail == DETAIL_FULL;
}

static bool prepare(Search *search, Side sides[FACTOR_COUNT]) {
    const Call *call = search->call;
    Shape shape = call->shape;
    uint64_t longest = shape.m > shape.n ? shape.m : shape.n;
    if (!history_prepare(search->history, longest > shape.k ? longest : shape.k, shape.k,
                         shape.m + shape.n + 1)) {
        return false;
    }
    uint64_t variant = call_variant(call);
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        Role fixed = other_factor(role);
        uint64_t key = fingerprint_shape(mix(variant + role, search->digests->factors[fixed]),
                                         (Shape){0, shape.k, lines_of(call, fixed)});
        sides[role] = (Side){role, key, history_pairing(search->history, key)};
    }
    return sides[ROLE_LHS].pairing && sides[ROLE_RHS].pairing;
}

Delta delta_examine(History *history, DeltaHints *hints, const VectorPath *path, const Call *call,
                    const Digests *digests) {
    Search search = {history, path, call, digests, {.kind = DELTA_NONE}};
    Side sides[FACTOR_COUNT];
    if (!prepare(&search, sides)) {
        return search.best;
    }
    history->calls++;
    hints->calls++;
    uint64_t product = digests->product;
    bool is_repeat = history_count_and_add(history, &product, 1) > 0;
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        Pairing *pairing = sides[role].pairing;
        if (pairing->varying == digests->factors[role]) {
            continue;
        }
        if (is_worth_digesting(&search, hints, sides, role)) {
            digest(&search, role, role, 0);
            uint64_t reused = match_lines(&search, &sides[role]);
            reused += match_slices(&search, &sides[role]);
            hints->fruitful[role] |= reused > 0 && !is_repeat;
        } else {
            pairing->lines = 0;
        }
    }
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        sides[role].pairing->call = history->calls;
        sides[role].pairing->varying = digests->factors[role];
    }
    return is_repeat ? (Delta){.kind = DELTA_NONE} : search.best;
}
