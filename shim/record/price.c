#include "shim/record/price.h"

#include "core/cache/costs.h"
#include "shim/host/settings.h"
#include "shim/sampling/rates.h"

enum { TINY_FLOPS = 32 << 10, TINY_ELEMENTS = 2048, WEIGHTY_NS = 16000 };

/* Its hashes are lost in its row's price. A gemv can read much for few FLOPs. */
static bool is_tiny(const Call *call) {
    Shape shape = call->shape;
    return call->flops < TINY_FLOPS && shape.k * (shape.m + shape.n) < TINY_ELEMENTS;
}

/* Hashing runs on one thread, however many the call gets. */
static uint64_t call_ns(const Call *call, const Callee *callee) {
    uint64_t bytes =
        operand_bytes(&call->operands[ROLE_LHS]) + operand_bytes(&call->operands[ROLE_RHS]);
    uint64_t ns =
        clamp(computing_ns(call->routine, call->flops), bytes / READ_BYTES_PER_NS, UINT64_MAX);
    int (*thread_count)(void) = atomic_load_explicit(&callee->thread_count, memory_order_relaxed);
    int threads =
        call->flops >= 2 * (uint64_t)FLOPS_PER_THREAD && thread_count ? thread_count() : 1;
    return threads > 1 ? ns / clamp(call->flops / FLOPS_PER_THREAD, 1, (uint64_t)threads) : ns;
}

Price price_of(const ThreadSite *site, const Callee *callee, const Call *call, Role *witnessed) {
    Price price = {call->flops, call->flops / DOUBLE_FLOPS_PER_NS, TRACE_ROW_NS,
                   is_general_product(call->routine), is_tiny(call) ? CALL_TINY : CALL_MIDDLING};
    *witnessed = ROLE_OUT;
    if (settings.detail == DETAIL_AUTO && price.size != CALL_TINY) {
        *witnessed = witnessed_factor(call);
        price.call_ns = call_ns(call, callee);
        price.size = price.call_ns < WEIGHTY_NS ? CALL_MIDDLING : CALL_WEIGHTY;
        price.fingerprint_ns += digests_price(call, *witnessed) + flow_price(&site->flow, call);
    }
    return price;
}
