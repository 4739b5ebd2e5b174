#include "shim/cache/lookup.h"

#include "core/base/mix.h"
#include "shim/cache/folder.h"
#include "shim/cache/last_seen.h"
#include "shim/cache/store.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"

void lookup_plan(WayPlan *plan, uint64_t probe) {
    plan->probe = probe;
    plan->distance = last_seen_note(probe);
    plan->was_probed = plan->distance > 0;
    plan_decide(plan, plan->was_probed);
}

/* The key tells whether the probe was right. */
static void check_probe(WayPlan *plan) {
    Account *account = plan->account;
    uint64_t distance = last_seen_note(plan->key.high);
    bool was_hashed_before = last_seen_note(scramble(plan->probe)) > 0;
    plan->was_hashed = distance > 0;
    plan->is_false_alarm = plan->is_misled = was_hashed_before && distance == 0;
    if (distance > 0) {
        account->distance = (uint32_t)distance;
        if (account->balance_ns < 0 && !account_is_overdue(account)) {
            account->balance_ns = 0;
        }
    } else if (plan->distance > 0 && !plan->is_false_alarm) {
        account->distance = (uint32_t)plan->distance;
    }
    plan->distance = account->distance;
}

static Result *fetch_from_folder(const WayPlan *plan) {
    if (!store_allows_buffer(plan->payoff.output_bytes)) {
        return NULL;
    }
    SlowPath slow_path = slow_path_enter();
    Result *result = folder_read(plan->key);
    if (result && store_make_room(&result->facts, plan->distance)) {
        store_add(result);
    }
    slow_path_leave(slow_path);
    return result;
}

/* A result's own time can include the library's start, or a wait for a processor. */
static uint64_t plain_ns_of(const Request *request, uint64_t kept_ns) {
    if (request->ledger->ns_per_kiloflop == 0) {
        ledger_note_time(request->ledger, request->call, kept_ns);
    }
    uint64_t expected = ledger_expected_ns(request->ledger, request->call);
    return kept_ns < expected ? kept_ns : expected;
}

Result *lookup_find(Attempt *attempt, WayPlan *plan, WideDigest key) {
    plan->key = key;
    check_probe(plan);
    Result *result = store_find(key);
    if (!result && attempt->library->provenance.is_shareable && may_have_been_filed(plan->payoff)) {
        result = fetch_from_folder(plan);
    }
    if (result) {
        attempt->plain_ns = plain_ns_of(attempt->request, result->facts.ns);
    }
    return result;
}

static bool is_for_folder(const Attempt *attempt, const WayPlan *plan) {
    return attempt->library->provenance.is_shareable && is_worth_filing(plan->payoff);
}

Result *lookup_reserve(const Attempt *attempt, WayPlan *plan, uint64_t bytes, uint64_t ns) {
    plan->payoff.saved_ns = ns;
    bool is_filed = is_for_folder(attempt, plan);
    bool is_costly = plan->reason == REASON_COSTLY && pays_to_keep_unasked(plan->payoff);
    /* Where probes mislead, the key alone is remembered until it comes again. */
    bool is_likely =
        plan->reason >= REASON_LIKELY &&
        (!plan->is_false_alarm || plan->account->balance_ns > 0 || settings.cache.serves_all);
    if (!is_likely && !is_costly && !is_filed) {
        return NULL;
    }
    SlowPath slow_path = slow_path_enter();
    Facts facts = {.key = plan->key, .bytes = bytes, .ns = ns};
    bool has_place =
        store_make_room(&facts, plan->distance) || (is_filed && store_allows_buffer(bytes));
    Result *result = has_place ? result_new(&facts) : NULL;
    slow_path_leave(slow_path);
    plan->is_false_alarm |= !result;
    return result;
}

void lookup_keep(const Attempt *attempt, const WayPlan *plan, Result *result) {
    SlowPath slow_path = slow_path_enter();
    store_add(result);
    if (is_for_folder(attempt, plan)) {
        folder_write(result);
    }
    slow_path_leave(slow_path);
}
