#include "miner/analysis/time/profile.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/base/memory.h"

#include <stdlib.h>

static void free_names(const SampledCode *code) {
    free(code->library);
    free(code->function);
}

void profile_add(Profile *profile, SampledCode code) {
    uint64_t key =
        fingerprint_bytes(fingerprint_bytes(0, span_of(code.library)), span_of(code.function));
    SampledCode *known = map_item(&profile->code, nonzero(key), sizeof *known);
    code.ns += known->ns;
    code.loop_ns += known->loop_ns;
    free_names(known);
    *known = code;
}

void profile_free(Profile *profile) {
    for (MapEntry *entry = NULL; (entry = map_next(&profile->code, entry));) {
        free_names(entry->pointer);
    }
    map_free_with_pointers(&profile->code);
    free(profile->refusal);
}
