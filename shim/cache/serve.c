#include "shim/cache/serve.h"

#include "core/base/mix.h"
#include "shim/cache/factors.h"
#include "shim/cache/lines.h"
#include "shim/cache/scratch.h"
#include "shim/cache/sightings.h"
#include "shim/cache/totals.h"
#include "shim/cache/verify.h"
#include "shim/cache/whole.h"
#include "shim/host/clock.h"
#include "shim/host/settings.h"

typedef struct {
    Look whole, factors;
    LinePlan lines;
    Keys keys;
    Effects effects;
    uint64_t start;
    uint64_t real_ns; /* of the real call, once it has been made */
    bool is_served, is_in_part;
    uint64_t plain_ns; /* what a served call would have taken */
} Attempt;

static void compute(const Request *request, Attempt *attempt) {
    uint64_t start = clock_ns();
    effects_start();
    uintptr_t returned = request->forward(request->route);
    attempt->effects = effects_finish();
    attempt->real_ns = clock_ns() - start;
    Convention convention = request->spelling.convention;
    if (convention == CONVENTION_LAPACKE || convention == CONVENTION_LAPACKE_WORK) {
        attempt->effects.returned =
            request->dialect.width == WIDTH_64 ? (int64_t)returned : (int32_t)returned;
    }
}

/* False where the library found the call invalid. */
static bool finish_description(const Request *request, const Attempt *attempt) {
    return describe_outcome(request->spelling, request->dialect, request->arguments,
                            (uintptr_t)attempt->effects.returned, request->call);
}

static bool is_found(const Look *look) {
    return look->reason != REASON_NONE && look->found;
}

/* As far as can be told before a hit. */
static bool has_returned(const Look *look) {
    return look->reason == REASON_FAMILIAR && !look->is_misled;
}

/* A result's own time can include the library's start, or a wait for a processor. */
static uint64_t plain_ns_of(const Request *request, uint64_t kept_ns) {
    if (request->ledger->ns_per_kiloflop == 0) {
        ledger_note_time(request->ledger, request->call, kept_ns);
    }
    uint64_t expected = ledger_expected_ns(request->ledger, request->call);
    return kept_ns < expected ? kept_ns : expected;
}

/* The ways to serve. Each says whether it has written the outputs. */
static bool serve_whole(const Request *request, Attempt *attempt) {
    if (!is_found(&attempt->whole) || !whole_serve(request, &attempt->whole, &attempt->effects)) {
        return false;
    }
    attempt->is_served = true;
    attempt->plain_ns = plain_ns_of(request, attempt->whole.found->facts.ns);
    account_note_hit(attempt->whole.account, attempt->plain_ns, clock_ns() - attempt->start);
    return true;
}

static bool serve_by_factors(const Request *request, Attempt *attempt) {
    if (!is_found(&attempt->factors) ||
        !factors_serve(request, attempt->keys.setup, attempt->factors.found, &attempt->effects)) {
        return false;
    }
    attempt->is_served = attempt->is_in_part = true;
    attempt->plain_ns = plain_ns_of(request, attempt->factors.found->facts.ns);
    account_note_hit(attempt->factors.account, attempt->plain_ns, clock_ns() - attempt->start);
    return true;
}

static bool serve_by_lines(const Request *request, Attempt *attempt) {
    LinePlan *plan = &attempt->lines;
    if (!plan->is_on) {
        return false;
    }
    Ledger *ledger = request->ledger;
    bool was_timed = ledger->ns_per_kiloflop > 0;
    LineOutcome outcome = lines_serve(&attempt->keys, plan);
    uint64_t spent_ns = clock_ns() - attempt->start;
    bool was_followed_up = sightings_note(scramble(plan->probe)) > 0 && was_timed;
    plan->is_on = outcome.is_written;
    attempt->effects = outcome.effects;
    attempt->is_served = attempt->is_in_part = outcome.is_written && outcome.skipped > 0;
    attempt->plain_ns = ledger_expected_ns(ledger, request->call);
    if (attempt->is_served) {
        ledger->varying = plan->varying;
        account_note_hit(&ledger->lines, attempt->plain_ns, spent_ns);
    } else {
        ledger->varying = was_followed_up ? other_factor(plan->varying) : plan->varying;
        account_note_miss(&ledger->lines, spent_ns - outcome.multiplying_ns,
                          was_followed_up || outcome.is_misled ? MISS_LETDOWN : MISS_EXPECTED);
    }
    return outcome.is_written;
}

static bool serve(const Request *request, Attempt *attempt) {
    return serve_whole(request, attempt) || serve_by_factors(request, attempt) ||
           serve_by_lines(request, attempt);
}

static bool serve_and_verify(const Request *request, Attempt *attempt) {
    if (!is_found(&attempt->whole) && !is_found(&attempt->factors) && !attempt->lines.is_on) {
        return false;
    }
    Verification verification;
    bool is_answered = verify_start(&verification, request) && serve(request, attempt);
    if (is_answered) {
        Effects served = attempt->effects;
        verify_take_served(&verification, request);
        compute(request, attempt);
        finish_description(request, attempt);
        if (attempt->is_served) {
            verify_compare(&verification, request, served, attempt->effects, attempt->lines.is_on);
        }
    }
    verify_finish(&verification);
    return is_answered;
}

/* An exact repeat needs no factors kept for it. */
static bool wants_factors(const Attempt *attempt) {
    return attempt->factors.reason >= REASON_LIKELY && !attempt->factors.found &&
           !has_returned(&attempt->whole);
}

/* Making the factors is most of the call, and solving with them the rest. */
static bool compute_by_factors(const Request *request, Attempt *attempt) {
    uint64_t start = clock_ns();
    Result *factors =
        wants_factors(attempt) ? factors_make(&attempt->keys, &attempt->factors) : NULL;
    if (!factors) {
        return false;
    }
    bool is_computed = !settings.cache.verifies &&
                       factors_serve(request, attempt->keys.setup, factors, &attempt->effects);
    attempt->real_ns = clock_ns() - start;
    look_keep(&attempt->factors, factors, attempt->keys.setup);
    return is_computed;
}

static void compute_and_keep(const Request *request, Attempt *attempt) {
    if (!compute_by_factors(request, attempt)) {
        compute(request, attempt);
    }
    if (finish_description(request, attempt)) {
        ledger_note_time(request->ledger, request->call, attempt->real_ns);
        if (attempt->whole.reason != REASON_NONE) {
            whole_keep(request, attempt->keys.setup, &attempt->whole, attempt->effects,
                       attempt->real_ns);
        }
    }
}

static void look_and_answer(const Request *request, Attempt *attempt) {
    Keys *keys = &attempt->keys;
    if (attempt->whole.reason != REASON_NONE) {
        look_up(&attempt->whole, key_of_call(keys), keys->setup);
    }
    attempt->lines.is_on &= !is_found(&attempt->whole);
    if (is_found(&attempt->whole) || !keys->setup->solver) {
        attempt->factors.reason = REASON_NONE;
    }
    if (attempt->factors.reason != REASON_NONE) {
        look_up(&attempt->factors, key_of_factors(keys), keys->setup);
    }
    uint64_t lookup_ns = clock_ns() - attempt->start;
    if (!(settings.cache.verifies ? serve_and_verify : serve)(request, attempt)) {
        compute_and_keep(request, attempt);
    } else if (attempt->lines.is_on) {
        /* What was rounded otherwise must never be kept as exact. */
        attempt->whole.is_misled = true;
    } else if (attempt->whole.reason == REASON_FAMILIAR && !attempt->whole.found) {
        whole_keep(request, keys->setup, &attempt->whole, attempt->effects, attempt->plain_ns);
    }
    uint64_t spent_ns =
        attempt->real_ns ? clock_ns() - attempt->start - attempt->real_ns : lookup_ns;
    look_finish(&attempt->whole, spent_ns);
    look_finish(&attempt->factors, spent_ns);
}

static Answer count_answer(const Attempt *attempt) {
    CacheTotals *totals = cache_totals();
    int64_t saved_ns = (int64_t)(attempt->real_ns ? attempt->real_ns : attempt->plain_ns) -
                       (int64_t)(clock_ns() - attempt->start);
    totals->saved_ns += saved_ns;
    totals->served += attempt->is_served;
    totals->served_in_part += attempt->is_in_part;
    bool is_promising = attempt->is_served
                            ? saved_ns > 0
                            : has_returned(&attempt->whole) || has_returned(&attempt->factors);
    return (Answer){(uintptr_t)attempt->effects.returned, attempt->is_served, is_promising,
                    saved_ns > 0 ? (uint64_t)saved_ns : 0};
}

static Answer just_forward(const Request *request) {
    if (!ledger_wants_time(request->ledger, request->call)) {
        return (Answer){.result = request->forward(request->route)};
    }
    uint64_t start = clock_ns();
    uintptr_t result = request->forward(request->route);
    ledger_note_time(request->ledger, request->call, clock_ns() - start);
    return (Answer){.result = result};
}

/* The host's flags are set aside meanwhile, to tell which ones the call raises. */
__attribute__((noinline)) static Answer attempt_call(const Request *request, Attempt *attempt) {
    int host_errno = errno;
    const Setup *setup = setup_of(request->setup_slot, request->spelling, request->function);
    if (!setup) {
        errno = host_errno;
        return just_forward(request);
    }
    FloatFlags host_flags = float_flags_take();
    attempt->start = clock_ns();
    attempt->keys =
        (Keys){.request = request, .setup = setup, .conditions = library_state(&setup->library)};
    attempt->real_ns = 0;
    attempt->is_served = attempt->is_in_part = false;
    look_and_answer(request, attempt);
    Answer answer = count_answer(attempt);
    float_flags_take();
    float_flags_raise(host_flags | attempt->effects.flags);
    errno = attempt->effects.error_number ? attempt->effects.error_number : host_errno;
    return answer;
}

/* Pivots and `info` of unknown width cannot be copied. */
static bool can_be_kept(const Request *request) {
    return !request->call->has_hidden_input &&
           (is_product(request->call->routine) || request->dialect.width != WIDTH_UNKNOWN);
}

Answer cache_answer(const Request *request) {
    if (!can_be_kept(request)) {
        return just_forward(request);
    }
    Attempt attempt;
    uint64_t expected_ns = ledger_expected_ns(request->ledger, request->call);
    sightings_count_call();
    whole_plan(request, expected_ns, &attempt.whole);
    factors_plan(request, expected_ns, &attempt.factors);
    lines_plan(request, expected_ns, &attempt.lines);
    if (attempt.whole.reason == REASON_NONE && attempt.factors.reason == REASON_NONE &&
        !attempt.lines.is_on) {
        return just_forward(request);
    }
    return attempt_call(request, &attempt);
}
