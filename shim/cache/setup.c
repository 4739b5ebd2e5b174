#include "shim/cache/setup.h"

#include "shim/blas/invoke.h"
#include "shim/host/slow_path.h"

#include <stdlib.h>

static void survey(Setup *setup, Spelling spelling, const void *function) {
    const RoutineTraits *traits = traits_of(spelling_routine(spelling));
    library_survey(&setup->library, spelling, function);
    /* OpenBLAS sums magnitudes from the first aligned element, and the estimators use such sums. */
    setup->library.minds_alignment |= traits->estimates;
    setup->solver =
        traits->has_solver
            ? module_symbol(module_at(function), spelling_name(solver_spelling(spelling)).text)
            : NULL;
}

/* A program that goes to and fro between libraries finds each one's setup again. */
static const Setup *current_in(const SetupSlot *slot) {
    const Setup *setup = slot->is_ready ? slot->setup : NULL;
    while (setup && !library_is_current(&setup->library)) {
        setup = setup->outdated;
    }
    return setup;
}

static void add_setup(SetupSlot *slot, Spelling spelling, const void *function) {
    while (!slot->is_ready && slot->setup) {
        Setup *unloaded = slot->setup;
        slot->setup = unloaded->outdated;
        free(unloaded);
    }
    Setup *setup = malloc(sizeof *setup);
    if (setup) {
        survey(setup, spelling, function);
        setup->outdated = slot->setup;
        slot->setup = setup;
        slot->is_ready = true;
    }
}

const Setup *setup_of(SetupSlot *slot, Spelling spelling, const void *function) {
    const Setup *setup = current_in(slot);
    if (!setup) {
        SlowPath slow_path = slow_path_enter();
        /* The others do not wait, since one of them may hold the loader's lock. */
        if (lock_try(&slot->lock)) {
            if (!current_in(slot)) {
                add_setup(slot, spelling, function);
            }
            lock_release(&slot->lock);
        }
        slow_path_leave(slow_path);
        setup = current_in(slot);
    }
    return setup && setup->library.is_known ? setup : NULL;
}
