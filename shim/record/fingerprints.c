#include "shim/record/fingerprints.h"

#include "shim/host/settings.h"

static uint64_t hash_factor(Thread *thread, Observation *observation, Role role) {
    const Call *call = &observation->call;
    observation->hashed_bytes += operand_bytes(&call->operands[role]);
    return role == ROLE_LHS ? fingerprint_lhs(thread->vectors, call)
                            : fingerprint_operand(thread->vectors, &call->operands[role]);
}

/* The steadier factor goes last, or else the larger. */
static void hash_general_product(Thread *thread, Observation *observation) {
    const Operand *operands = observation->call.operands;
    SteadyFactor *records[FACTOR_COUNT];
    steady_records(&thread->steady, operands, records);
    /* A matrix times itself is hashed as the left factor in any case. */
    records[ROLE_LHS] = records[ROLE_LHS] == records[ROLE_RHS] ? NULL : records[ROLE_LHS];
    bool trusted[] = {steady_is_trusted(records[ROLE_LHS]), steady_is_trusted(records[ROLE_RHS])};
    bool lhs_is_last = trusted[ROLE_LHS] == trusted[ROLE_RHS]
                           ? operand_bytes(&operands[ROLE_LHS]) > operand_bytes(&operands[ROLE_RHS])
                           : trusted[ROLE_LHS];
    Role role = lhs_is_last ? ROLE_RHS : ROLE_LHS;
    uint64_t *digests = observation->digests.factors;
    for (size_t turn = 0, is_new = false; turn < FACTOR_COUNT; turn++, role = other_factor(role)) {
        if (is_new && records[role] && trusted[role]) {
            records[role]->unchecked_uses++;
            digests[role] = records[role]->digest;
            observation->unchecked = records[role];
            observation->unchecked_role = role;
        } else {
            digests[role] = hash_factor(thread, observation, role);
            steady_note_digest(records[role], digests[role]);
            is_new =
                (records[ROLE_LHS] || records[ROLE_RHS]) && steady_is_first_sight(digests[role]);
        }
    }
}

static void hash_factors(Thread *thread, Observation *observation) {
    const Call *call = &observation->call;
    Digests *digests = &observation->digests;
    if (is_general_product(call->routine) && digests->witnessed == ROLE_OUT &&
        settings.detail == DETAIL_AUTO) {
        hash_general_product(thread, observation);
        return;
    }
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        if (role == digests->witnessed) {
            digests->factors[role] = 0;
        } else if (role == ROLE_RHS && call_has_one_factor(call)) {
            digests->factors[role] = digests->factors[ROLE_LHS];
        } else {
            digests->factors[role] = hash_factor(thread, observation, role);
        }
    }
}

void fingerprints_take(Thread *thread, const ThreadSite *site, Observation *observation) {
    const Call *call = &observation->call;
    Digests *digests = &observation->digests;
    digests->witnessed = observation->plan.witnessed;
    observation->hashed_bytes = 0;
    observation->unchecked = NULL;
    hash_factors(thread, observation);
    const LatestRow *latest = latest_row_of(&thread->sites, site);
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        SampleCell *cell = &observation->samples[role];
        cell->single = scalar_size(call->routine.precision) == sizeof(float);
        /* Samples are for comparing neighbours. A factor that stays as it is keeps its own. */
        if (!plan_sees_neighbours(&observation->plan) && role != digests->witnessed) {
            cell->sample = (Sample){0};
        } else if (digests->factors[role] != 0 &&
                   digests->factors[role] == latest->factors[role].digest &&
                   same_shape(call->shape, latest->shape)) {
            cell->sample = latest->factors[role].sample;
        } else if (role == ROLE_RHS && call->operands[role].lines == 0) {
            cell->sample = observation->samples[ROLE_LHS].sample;
        } else {
            sample_take(&call->operands[role], &cell->sample);
        }
    }
}

bool fingerprints_confirm(Thread *thread, Observation *observation) {
    SteadyFactor *record = observation->unchecked;
    if (!record) {
        return true;
    }
    Role role = observation->unchecked_role;
    uint64_t digest = hash_factor(thread, observation, role);
    steady_note_digest(record, digest);
    observation->unchecked = NULL;
    return digest == observation->digests.factors[role];
}
