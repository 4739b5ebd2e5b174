#include "shim/detect/flow.h"

#include "core/base/mix.h"
#include "core/cache/costs.h"
#include "core/content/identity.h"
#include "core/content/special.h"

enum {
    LEAST_FLOPS = 1 << 16,
    /* From this inner size on, a digest of the result costs little beside making it. */
    CHEAP_DIGEST_K = 32,
};

static bool can_be_known(const Operand *operand) {
    return operand->lines > 1 && operand->length > 1 &&
           (operand->part == PART_WHOLE ||
            (operand->lines == operand->length && !is_complex(operand->precision)));
}

static KeptResult *find_result(Flow *flow, const Operand *operand) {
    uint64_t rows = operand_rows(operand);
    uint64_t columns = operand_columns(operand);
    KeptResult *found = NULL;
    uint64_t probe = 0;
    for (KeptResult *result = flow->results; result < flow->results + KEPT_RESULTS; result++) {
        if ((result->shape.m == rows && result->shape.n == columns) ||
            (result->shape.m == columns && result->shape.n == rows)) {
            probe = probe ? probe : identity_probe(operand, false);
            bool is_like = probe == result->probe || probe == result->transposed_probe;
            found = is_like && (!found || result->sequence > found->sequence) ? result : found;
        }
    }
    return found;
}

/* Whether solving, or multiplying the result's own factors in turn, might be much cheaper. */
static bool might_pay(const KeptResult *result, const Call *call, Role role) {
    uint64_t vectors = role == ROLE_LHS ? call->shape.n : call->shape.m;
    Shape made = result->shape;
    double paid = (double)made.m * (double)made.n * (double)(made.k + vectors);
    double in_turn = (double)vectors * (double)made.k * (double)(made.m + made.n);
    return made.k == 0 ? vectors < made.m / 2 : in_turn < paid * 3 / 4;
}

static bool is_inversion(const Call *call) {
    return traits_of(call->routine)->inverts ||
           (solves_square_system(call->routine) && operand_is_identity(&call->operands[ROLE_RHS]));
}

uint64_t flow_price(const FlowSite *site, const Call *call) {
    const Operand *out = &call->operands[ROLE_OUT];
    return site->is_followed && call->flops >= LEAST_FLOPS
               ? out->lines * out->length * FOLLOWED_ELEMENT_NS
               : 0;
}

void flow_find_origins(Flow *flow, const VectorPath *vectors, const FlowSite *site,
                       const Call *call, uint64_t sequence, CallDetail *detail) {
    detail->inverts = call->flops >= LEAST_FLOPS && is_inversion(call);
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        const Operand *operand = &call->operands[role];
        KeptResult *result = can_be_known(operand) ? find_result(flow, operand) : NULL;
        if (!result) {
            continue;
        }
        result->used_at = sequence;
        bool multiplies = is_general_product(call->routine);
        result->site->is_followed |=
            multiplies && (site->is_followed || might_pay(result, call, role));
        if (result->digest) {
            detail->origins[role] = result->sequence;
        }
        /* An inverse that is applied time and again is confirmed once. */
        if (result->digest && multiplies && !result->was_used &&
            identity_digest(vectors, operand) == result->digest) {
            detail->links[role] =
                identity_probe(operand, false) == result->probe ? LINK_SAME : LINK_TRANSPOSED;
        }
        result->was_used = true;
    }
}

static bool makes_product(const Call *call) {
    return (is_matrix_by_matrix(call->routine) || traits_of(call->routine)->form == FORM_RANK_K) &&
           call->operands[ROLE_OUT].access == ACCESS_WRITTEN;
}

/* Equal for two gemms of which one has the other's factors, each transposed, in the other order. */
static uint64_t form_of(const Call *call, bool swapped) {
    bool first = call->operands[swapped ? ROLE_RHS : ROLE_LHS].by_rows != swapped;
    bool second = call->operands[swapped ? ROLE_LHS : ROLE_RHS].by_rows != swapped;
    bool is_plain = is_matrix_by_matrix(call->routine) && strspn(call->flags.letters, "NT") == 2;
    return is_plain ? nonzero(mix(call->alpha.bits[0] + 3 * call->alpha.bits[1],
                                  4 * routine_number(call->routine) + 2 * first + second))
                    : 0;
}

/* By its factors where they are the very same arrays, since its last bits may then still differ.
 * Otherwise these must agree: P H' is nearly the transpose of H P for a P that is nearly symmetric,
 * but a Kalman filter that takes one for the other diverges. */
static void find_transposed(Flow *flow, const VectorPath *vectors, KeptResult *made,
                            const Call *call, CallDetail *detail) {
    for (KeptResult *other = flow->results; other < flow->results + KEPT_RESULTS; other++) {
        if (other->shape.m != made->shape.n || other->shape.n != made->shape.m ||
            other->shape.k != made->shape.k || other->probe == made->probe) {
            continue;
        }
        bool is_transpose = other->factors[ROLE_LHS] == made->factors[ROLE_RHS] &&
                            other->factors[ROLE_RHS] == made->factors[ROLE_LHS] && other->form &&
                            other->form == form_of(call, true) &&
                            made->factors[ROLE_LHS] != made->factors[ROLE_RHS];
        if (!is_transpose && other->exact_transposed_probe ==
                                 identity_exact_probe(&call->operands[ROLE_OUT], false)) {
            other->site->is_followed = true;
            made->digest = made->digest || !other->digest
                               ? made->digest
                               : identity_digest(vectors, &call->operands[ROLE_OUT]);
            is_transpose = other->digest && other->digest == made->digest;
        }
        detail->transpose_of = is_transpose ? other->site->id : detail->transpose_of;
    }
}

void flow_keep_result(Flow *flow, const VectorPath *vectors, FlowSite *site, const Call *call,
                      uint64_t sequence, const uint64_t factors[FACTOR_COUNT], CallDetail *detail) {
    const Operand *out = &call->operands[ROLE_OUT];
    if (call->flops < LEAST_FLOPS || !(detail->inverts || makes_product(call)) ||
        !can_be_known(out)) {
        return;
    }
    bool is_first = !site->has_been_called && call->shape.k >= CHEAP_DIGEST_K;
    site->has_been_called = true;
    KeptResult made = {
        .probe = identity_probe(out, false),
        .transposed_probe = identity_probe(out, true),
        .exact_transposed_probe = identity_exact_probe(out, true),
        .digest = site->is_followed || is_first ? identity_digest(vectors, out) : 0,
        .sequence = sequence,
        .used_at = sequence,
        .site = site,
        .shape = {operand_rows(out), detail->inverts ? 0 : call->shape.k, operand_columns(out)},
        .factors = {factors[ROLE_LHS], factors[ROLE_RHS]},
        .form = form_of(call, false)};
    if (!detail->inverts) {
        find_transposed(flow, vectors, &made, call, detail);
    }
    detail->is_followed = made.digest != 0;
    KeptResult *oldest = flow->results;
    for (KeptResult *result = oldest; result < flow->results + KEPT_RESULTS; result++) {
        oldest = result->used_at < oldest->used_at ? result : oldest;
    }
    *oldest = made;
}
