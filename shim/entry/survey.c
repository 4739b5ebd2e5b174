/* For opscope doctor: a row for each library that is loaded, whether or not it has been called. */
#include "shim/entry/bindings.h"
#include "shim/entry/own_work.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"
#include "shim/record/surroundings.h"

static void note_if_central(Binding *binding) {
    const RoutineTraits *traits = traits_of(binding->callee.routine);
    bool is_central = is_matrix_by_matrix(binding->callee.routine) ||
                      (traits->factors && traits->problem == PROBLEM_GENERAL);
    Thread *thread = !binding->original || !is_central ? NULL
                     : this_thread.state               ? this_thread.state
                                                       : start_recording_thread();
    if (thread) {
        note_library(thread->recorder.output, binding->callee.spelling, binding->original);
    }
}

/* The shim's destructor comes before those of the libraries. */
__attribute__((destructor)) static void survey_libraries(void) {
    if (!settings.surveys || !settings.records) {
        return;
    }
    catch_up_with_epoch();
    int host_errno = enter_own_work();
    SlowPath slow_path = slow_path_enter();
    for (Binding *binding = bindings; binding < bindings_end(); binding++) {
        note_if_central(binding);
    }
    slow_path_leave(slow_path);
    leave_own_work(host_errno);
}
