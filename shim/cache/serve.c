#include "shim/cache/serve.h"

#include "core/base/clock.h"
#include "core/base/mix.h"
#include "shim/cache/last_seen.h"
#include "shim/cache/process_totals.h"
#include "shim/cache/way.h"
#include "shim/host/settings.h"

static const Way *const WAYS[WAY_COUNT] = {
#define WAY(name) &way_##name,
#include "shim/cache/ways.inc"
#undef WAY
};

static Level level_of(const Way *way) {
    return SERVICES[way->service].level;
}

/* As far as can be told before a hit. */
static bool has_come_before(const WayPlan *plan) {
    return plan->reason == REASON_FAMILIAR && !plan->is_false_alarm;
}

/* Enters the way's hit or miss, unless it has declined and may yet keep the answer. */
static WayOutcome try_way(const Way *way, Attempt *attempt, WayPlan *plan, uint64_t *spent_ns) {
    WayOutcome outcome = way->serve(attempt, plan);
    uint64_t earlier_ns = *spent_ns;
    *spent_ns = clock_ns() - attempt->start;
    plan->spent_ns = *spent_ns - earlier_ns;
    attempt->is_served = outcome == OUTCOME_SERVED;
    attempt->is_repeat |= has_come_before(plan);
    if (outcome == OUTCOME_SERVED) {
        plan_note_hit(plan, attempt->plain_ns, *spent_ns);
    } else if (outcome == OUTCOME_COMPUTED) {
        plan_note_miss(plan, plan->spent_ns - attempt->plain_ns);
    }
    return outcome;
}

/* Returns the first that answers, or WAY_COUNT. */
static size_t try_ways(Attempt *attempt, WayPlan plans[WAY_COUNT]) {
    uint64_t spent_ns = 0;
    size_t i = 0;
    while (i < WAY_COUNT && (plans[i].reason == REASON_NONE ||
                             try_way(WAYS[i], attempt, &plans[i], &spent_ns) == OUTCOME_DECLINED)) {
        i++;
    }
    return i;
}

/* Enters the miss of a way that has declined. */
static void offer_answer(const Way *way, const Attempt *attempt, WayPlan *plan, bool may_keep) {
    plan->is_false_alarm |= !may_keep;
    if (may_keep && way->keep) {
        uint64_t start = clock_ns();
        way->keep(attempt, plan);
        plan->spent_ns += clock_ns() - start;
    }
    plan_note_miss(plan, plan->spent_ns);
}

static Service reason_for_miss(const WayPlan *whole) {
    if (whole->payoff.saved_ns == 0) {
        return SERVICE_TOO_SMALL;
    }
    if (whole->was_hashed) {
        return SERVICE_EVICTED;
    }
    return whole->was_probed && !whole->is_misled ? SERVICE_NOT_KEPT : SERVICE_NEW;
}

static Answer count_answer(const Attempt *attempt, Service service, bool expects_hit) {
    CacheTotals *totals = cache_totals();
    int64_t saved_ns = (int64_t)attempt->plain_ns - (int64_t)(clock_ns() - attempt->start);
    totals->saved_ns += saved_ns;
    totals->served += attempt->is_served;
    totals->served_in_part += attempt->is_served && service != SERVICE_WHOLE;
    return (Answer){.result = (uintptr_t)attempt->effects.returned,
                    .service = service,
                    .is_promising = attempt->is_served ? saved_ns > 0 : expects_hit,
                    .saved_ns = saved_ns > 0 ? (uint64_t)saved_ns : 0};
}

static Answer answer_by_plans(Attempt *attempt, WayPlan plans[WAY_COUNT]) {
    Verification verification;
    bool verifies = settings.cache.verifies;
    if (verifies && !verify_start(&verification, attempt)) {
        attempt_forward(attempt);
        return count_answer(attempt, SERVICE_UNCACHEABLE, false);
    }
    size_t declined = try_ways(attempt, plans);
    const Way *way = declined < WAY_COUNT ? WAYS[declined] : NULL;
    if (verifies) {
        verify_finish(&verification, attempt, way ? way->verify : NULL);
    }
    bool is_valid = way || attempt_forward(attempt);
    bool expects_hit = way && has_come_before(&plans[declined]);
    for (size_t i = 0; i < declined; i++) {
        if (plans[i].reason != REASON_NONE) {
            /* What was rounded otherwise must never be kept as exact. */
            offer_answer(WAYS[i], attempt, &plans[i],
                         way ? level_of(way) <= level_of(WAYS[i]) : is_valid);
            expects_hit |= has_come_before(&plans[i]);
        }
    }
    return count_answer(
        attempt, way && attempt->is_served ? way->service : reason_for_miss(&plans[WAY_whole]),
        expects_hit);
}

static Answer just_forward(const Request *request, Service reason) {
    if (!ledger_wants_time(request->ledger, request->call)) {
        return (Answer){.result = request->forward(request->route), .service = reason};
    }
    uint64_t start = clock_ns();
    uintptr_t result = request->forward(request->route);
    ledger_note_time(request->ledger, request->call, clock_ns() - start);
    return (Answer){.result = result, .service = reason};
}

/* The host's flags are set aside meanwhile, to tell which ones the call raises. */
__attribute__((noinline)) static Answer attempt_call(const Request *request,
                                                     WayPlan plans[WAY_COUNT]) {
    int host_errno = errno;
    Library *library = library_of(request->surveys, request->spelling, request->function);
    if (!library) {
        errno = host_errno;
        return just_forward(request, SERVICE_UNCACHEABLE);
    }
    FloatFlags host_flags = float_flags_take();
    Attempt attempt = {.request = request, .library = library, .start = clock_ns()};
    attempt.conditions = provenance_digest(&library->provenance);
    /* The faster ways make it another library. Under --verify, their answers are not used. */
    if (settings.cache.level > LEVEL_SAME_BITS && !settings.cache.verifies) {
        attempt.conditions.low =
            mix(attempt.conditions.low, 2 * settings.cache.level + settings.cache.serves_all);
    }
    Answer answer = answer_by_plans(&attempt, plans);
    float_flags_take();
    float_flags_raise(host_flags | attempt.effects.flags);
    errno = attempt.effects.error_number ? attempt.effects.error_number : host_errno;
    return answer;
}

Answer cache_answer(const Request *request) {
    if (request->call->has_hidden_input || request->call->is_beyond_cache) {
        return just_forward(request, SERVICE_UNCACHEABLE);
    }
    uint64_t expected_ns = ledger_expected_ns(request->ledger, request->call);
    last_seen_count_call();
    WayPlan plans[WAY_COUNT];
    bool has_plan = false;
#pragma GCC unroll 16
    for (size_t i = 0; i < WAY_COUNT; i++) {
        plans[i] = (WayPlan){.account = &request->ledger->accounts[i]};
        if (level_of(WAYS[i]) <= settings.cache.level) {
            WAYS[i]->plan(request, expected_ns, &plans[i]);
        }
        has_plan |= plans[i].reason != REASON_NONE;
    }
    return has_plan ? attempt_call(request, plans)
                    : just_forward(request, reason_for_miss(&plans[WAY_whole]));
}
