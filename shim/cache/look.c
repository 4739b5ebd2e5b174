#include "shim/cache/look.h"

#include "core/base/mix.h"
#include "shim/cache/folder.h"
#include "shim/cache/sightings.h"
#include "shim/cache/store.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"

void look_plan(Look *look, Account *account, Stakes stakes, uint64_t probe) {
    uint64_t distance = sightings_note(probe);
    look->reason = account_decide(account, stakes, distance > 0);
    if (look->reason != REASON_NONE) {
        *look = (Look){.reason = look->reason,
                       .account = account,
                       .stakes = stakes,
                       .probe = probe,
                       .distance = distance};
    }
}

static bool may_be_filed(const Look *look, const Setup *setup) {
    Stakes generous = look->stakes;
    generous.saved_ns *= 2;
    return setup->library.is_shareable && stakes_merit_file(generous);
}

static Result *fetch_from_folder(const Look *look) {
    if (!store_allows_buffer(look->stakes.output_bytes)) {
        return NULL;
    }
    SlowPath slow_path = slow_path_enter();
    Result *result = folder_read(look->key);
    if (result && store_make_room(&result->facts, look->distance)) {
        store_add(result);
    }
    slow_path_leave(slow_path);
    return result;
}

void look_up(Look *look, WideDigest key, const Setup *setup) {
    look->key = key;
    uint64_t distance = sightings_note(key.high);
    bool was_followed_up = sightings_note(scramble(look->probe)) > 0;
    look->is_misled = was_followed_up && distance == 0;
    if (distance > 0 || (look->distance > 0 && !look->is_misled)) {
        look->account->distance = distance > 0 ? distance : look->distance;
    }
    look->distance = look->account->distance;
    look->account->debt_ns = distance > 0 ? 0 : look->account->debt_ns;
    look->found = store_find(key);
    if (!look->found && may_be_filed(look, setup)) {
        look->found = fetch_from_folder(look);
    }
}

static bool is_for_folder(const Look *look, const Setup *setup) {
    return setup->library.is_shareable && stakes_merit_file(look->stakes);
}

Result *look_copy_result(Look *look, const Outputs *outputs, uint64_t ns, const Setup *setup) {
    look->stakes.saved_ns = ns;
    bool is_filed = is_for_folder(look, setup);
    bool is_costly = look->reason == REASON_COSTLY && stakes_are_costly(look->stakes);
    /* Where probes mislead, the key alone is remembered until it comes again. */
    bool is_likely =
        look->reason >= REASON_LIKELY &&
        (!look->is_misled || look->account->credit_ns > 0 || settings.cache.serves_all);
    if (!is_likely && !is_costly && !is_filed) {
        return NULL;
    }
    SlowPath slow_path = slow_path_enter();
    Facts facts = {.key = look->key, .bytes = outputs->bytes, .ns = ns};
    bool has_place =
        store_make_room(&facts, look->distance) || (is_filed && store_allows_buffer(facts.bytes));
    Result *result = has_place ? result_new(&facts) : NULL;
    if (result) {
        outputs_save(outputs, result->block);
    }
    slow_path_leave(slow_path);
    look->is_misled |= !result;
    return result;
}

void look_keep(const Look *look, Result *result, const Setup *setup) {
    SlowPath slow_path = slow_path_enter();
    store_add(result);
    if (is_for_folder(look, setup)) {
        folder_write(result);
    }
    result_release(result);
    slow_path_leave(slow_path);
}

void look_finish(Look *look, uint64_t spent_ns) {
    if (look->reason != REASON_NONE) {
        if (!look->found) {
            Miss miss = look->reason == REASON_COSTLY ? MISS_GUESSED : MISS_EXPECTED;
            account_note_miss(look->account, spent_ns, look->is_misled ? MISS_LETDOWN : miss);
        }
        result_release(look->found);
    }
}
