#include "shim/cache/ledger.h"

#include "core/base/mix.h"
#include "core/cache/payoff.h"
#include "shim/host/settings.h"

enum {
    KILOFLOP_BITS = 10,
    ALWAYS_TIMED_FLOPS = 1 << 21,
    TIMED_ONE_IN = 64,
    /* A grid search can go hundreds of calls before its first repeat. */
    MOST_COSTLY_MISSES = 256,
    MOST_FAMILIAR_MISSES = 4096,
    HOPE = 4,
    /* One wait for a processor must not switch a site off. */
    FORGIVEN_LETDOWNS = 1,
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

static bool is_good_hit(uint64_t saved_ns, uint64_t spent_ns) {
    return spent_ns < saved_ns - saved_ns / 4;
}

static uint64_t cost_of_miss(Stakes stakes) {
    return keeping_ns(stakes.input_bytes, stakes.output_bytes);
}

bool stakes_may_pay(Stakes stakes) {
    return settings.cache.serves_all ||
           is_good_hit(stakes.saved_ns, hit_ns(stakes.input_bytes, stakes.output_bytes));
}

bool stakes_are_costly(Stakes stakes) {
    return stakes.saved_ns / COSTLY_RATIO >= cost_of_miss(stakes);
}

bool stakes_merit_file(Stakes stakes) {
    return settings.cache.folder[0] &&
           (settings.cache.serves_all ||
            stakes.saved_ns / FILED_RATIO >= filing_ns(stakes.input_bytes, stakes.output_bytes));
}

/* Returns what is left to pay. */
static uint64_t pay_from(uint64_t *funds, uint64_t amount) {
    uint64_t paid = amount < *funds ? amount : *funds;
    *funds -= paid;
    return amount - paid;
}

Reason account_decide(Account *account, Stakes stakes, bool is_familiar) {
    pay_from(&account->debt_ns, stakes.saved_ns / GUESSES_ONE_IN);
    bool has_credit = settings.cache.serves_all || account->credit_ns >= cost_of_miss(stakes);
    bool may_guess = account->debt_ns <= stakes.saved_ns / ADVANCE_ONE_IN;
    if (is_familiar && (has_credit || may_guess || account->letdowns <= FORGIVEN_LETDOWNS)) {
        account->hope = HOPE;
        return REASON_FAMILIAR;
    }
    if (has_credit || account->hope > 0) {
        account->hope -= account->hope > 0;
        return REASON_LIKELY;
    }
    if (may_guess && account->misses < MOST_COSTLY_MISSES && stakes_are_costly(stakes)) {
        return REASON_COSTLY;
    }
    /* The call may have taken longer when it was filed. */
    stakes.saved_ns *= 2;
    return stakes_merit_file(stakes) ? REASON_FILED : REASON_NONE;
}

void account_note_hit(Account *account, uint64_t saved_ns, uint64_t spent_ns) {
    if (is_good_hit(saved_ns, spent_ns)) {
        account->credit_ns += (saved_ns - spent_ns) / 2;
        account->debt_ns = account->misses = account->letdowns = 0;
    } else {
        account_note_miss(account, spent_ns - (saved_ns - saved_ns / 4), MISS_LETDOWN);
    }
}

void account_note_miss(Account *account, uint64_t spent_ns, Miss miss) {
    uint64_t unpaid = pay_from(&account->credit_ns, spent_ns);
    account->misses += account->misses < MOST_FAMILIAR_MISSES;
    miss = account->misses == MOST_FAMILIAR_MISSES ? MISS_LETDOWN : miss;
    account->letdowns += miss == MISS_LETDOWN && account->letdowns <= FORGIVEN_LETDOWNS;
    if (miss != MISS_EXPECTED) {
        account->debt_ns += unpaid;
        account->hope = 0;
    }
}
