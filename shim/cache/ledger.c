#include "shim/cache/ledger.h"

#include "core/base/mix.h"
#include "core/call/region.h"
#include "shim/host/settings.h"

enum {
    KILOFLOP_BITS = 10,
    ALWAYS_TIMED_FLOPS = 1 << 21,
    TIMED_ONE_IN = 64,
    /* A grid search can go hundreds of calls before its first repeat. */
    MOST_COSTLY_MISSES = 256,
    MOST_FAMILIAR_MISSES = 4096,
    FEWEST_FAMILIAR_MISSES = 8,
    KEPT_AFTER_FAMILIAR = 4,
    /* One wait for a processor must not switch a site off. */
    FORGIVEN_FALSE_ALARMS = 1,
    /* Guesses may take one part in this many of a site's time, and of one call's in advance. */
    GUESSES_ONE_IN = 200,
    ADVANCE_ONE_IN = 12,
};

Ledger *ledger_of(Ledgers *ledgers, uint64_t site_key, const Call *call) {
    uint64_t key = mix(site_key, (uint64_t)__builtin_clzll(call->flops));
    Ledger *ledger = &ledgers->slots[key % LEDGER_COUNT];
    /* A second choice keeps two busy sites from wiping each other out. */
    Ledger *second = &ledgers->slots[(key >> 32) % LEDGER_COUNT];
    if (ledger->key != key && (second->key == key || second->calls < ledger->calls)) {
        ledger = second;
    }
    if (ledger->key != key) {
        *ledger = (Ledger){.key = key};
    }
    ledger->calls++;
    return ledger;
}

uint64_t ledger_expected_ns(const Ledger *ledger, const Call *call) {
    if (ledger->ns_per_kiloflop > 0) {
        return (uint64_t)((__uint128_t)ledger->ns_per_kiloflop * call->flops >> KILOFLOP_BITS);
    }
    /* Too short a guess loses a result. A second run has only this to go by for the folder. */
    return settings.cache.folder[0] ? call->flops : 2 * computing_ns(call->routine, call->flops);
}

bool ledger_wants_time(const Ledger *ledger, const Call *call) {
    return call->flops >= ALWAYS_TIMED_FLOPS || ledger->calls <= 2 ||
           ledger->calls % TIMED_ONE_IN == 0;
}

/* Noise only ever adds time, so the rate falls at once and rises slowly. */
void ledger_note_time(Ledger *ledger, const Call *call, uint64_t ns) {
    uint64_t rate = nonzero((ns << KILOFLOP_BITS) / call->flops);
    uint64_t most = ledger->ns_per_kiloflop + ledger->ns_per_kiloflop / 8 + 1;
    ledger->ns_per_kiloflop = ledger->ns_per_kiloflop == 0 || rate < most ? rate : most;
}

bool is_worth_serving(Payoff payoff) {
    return settings.cache.serves_all || pays_to_serve(payoff);
}

bool is_worth_filing(Payoff payoff) {
    return settings.cache.folder[0] && (settings.cache.serves_all || pays_to_file(payoff));
}

/* The call may have taken longer in that run. */
bool may_have_been_filed(Payoff payoff) {
    payoff.saved_ns *= 2;
    return is_worth_filing(payoff);
}

/* By now the results that it kept should have come again, had they been going to. */
bool account_is_overdue(const Account *account) {
    return account->likely_misses >=
           least(MOST_FAMILIAR_MISSES,
                 FEWEST_FAMILIAR_MISSES + 2 * (int64_t)account->longest_distance);
}

static void repay(Account *account, uint64_t call_ns) {
    if (account->balance_ns < 0) {
        account->balance_ns = least(0, account->balance_ns + (int64_t)(call_ns / GUESSES_ONE_IN));
    }
}

static bool affords_guess(const Account *account, uint64_t call_ns) {
    return account->balance_ns >= -(int64_t)(call_ns / ADVANCE_ONE_IN);
}

bool account_sits_out(Account *account, uint64_t call_ns) {
    bool sits_out = account->false_alarms > FORGIVEN_FALSE_ALARMS &&
                    !affords_guess(account, call_ns) && !settings.cache.serves_all;
    if (sits_out) {
        repay(account, call_ns);
    }
    return sits_out;
}

void plan_decide(WayPlan *plan, bool is_familiar) {
    Account *account = plan->account;
    Payoff payoff = plan->payoff;
    repay(account, payoff.saved_ns);
    bool has_credit =
        settings.cache.serves_all ||
        account->balance_ns >= (int64_t)keeping_ns(payoff.input_bytes, payoff.output_bytes);
    bool may_guess = affords_guess(account, payoff.saved_ns);
    if (is_familiar &&
        (may_guess || has_credit || account->false_alarms <= FORGIVEN_FALSE_ALARMS)) {
        account->keep_next = KEPT_AFTER_FAMILIAR;
        plan->reason = REASON_FAMILIAR;
    } else if (has_credit || account->keep_next > 0) {
        account->keep_next -= account->keep_next > 0;
        plan->reason = REASON_LIKELY;
    } else if (may_guess && account->misses < MOST_COSTLY_MISSES && pays_to_keep_unasked(payoff)) {
        plan->reason = REASON_COSTLY;
    } else if (may_have_been_filed(payoff)) {
        plan->reason = REASON_FILED;
    }
}

void plan_note_hit(WayPlan *plan, uint64_t saved_ns, uint64_t spent_ns) {
    Account *account = plan->account;
    plan->is_false_alarm = spent_ns >= slowest_hit_ns(saved_ns);
    if (plan->is_false_alarm) {
        plan_note_miss(plan, spent_ns - slowest_hit_ns(saved_ns));
    } else {
        account->balance_ns = most(0, account->balance_ns) + (int64_t)(saved_ns - spent_ns) / 2;
        account->misses = account->likely_misses = account->false_alarms = 0;
    }
}

/* A result must be kept once before it can be served, so a miss that was to be expected runs up no
 * debt. */
void plan_note_miss(const WayPlan *plan, uint64_t spent_ns) {
    Account *account = plan->account;
    account->misses += account->misses < MOST_COSTLY_MISSES;
    account->likely_misses += plan->reason >= REASON_LIKELY && !account_is_overdue(account);
    account->longest_distance = (uint32_t)most(account->longest_distance, (int64_t)plan->distance);
    bool is_false_alarm = plan->is_false_alarm || account_is_overdue(account);
    account->false_alarms += is_false_alarm && account->false_alarms <= FORGIVEN_FALSE_ALARMS;
    int64_t left_ns = account->balance_ns - (int64_t)spent_ns;
    if (is_false_alarm || plan->reason == REASON_COSTLY) {
        account->balance_ns = left_ns;
        account->keep_next = 0;
    } else if (account->balance_ns > 0) {
        account->balance_ns = most(0, left_ns);
    }
}
