/* Where every thunk leads. Calls that can be told at once are sent on, and the others followed. */
#include "shim/entry/follow.h"
#include "shim/entry/life_cycle.h"
#include "shim/host/settings.h"
#include "shim/record/habits.h"

static inline bool is_ready(const ThisThread *self) {
    return self->state && self->epoch == *epoch && !self->busy;
}

/* With OPSCOPE_BLAS there is more to settle; see function_to_run. */
static inline bool is_known_to_be_nested(const ThisThread *self, Caller caller) {
    return self->running && is_ready(self) && !settings.blas[0] &&
           nested_paths_have(&self->state->sites.points.nested, caller);
}

/* It touches neither errno nor the heap. A function that has never called another needs no frame of
 * the shim's to tell that by. */
__attribute__((noinline)) static Continuation
try_habits(Binding *binding, Arguments *arguments, const void *return_address, ThisThread *self) {
    self->busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    bool is_counted = habits_count(self->state, &binding->callee, arguments);
    atomic_signal_fence(memory_order_seq_cst);
    self->busy = false;
    if (!is_counted) {
        return follow_call(binding, arguments, return_address);
    }
    return atomic_load_explicit(&binding->has_nested, memory_order_relaxed)
               ? (Continuation){.result = forward_counted(binding, arguments)}
               : (Continuation){.jump_to = binding->callee.function};
}

__attribute__((used)) Continuation intercept(unsigned thunk, Arguments *arguments,
                                             const void *return_address) {
    Binding *binding = &bindings[thunk];
    if (settings.is_asleep) {
        return (Continuation){.jump_to = binding->original};
    }
    ThisThread *self = &this_thread;
    bool tries_faster = atomic_load_explicit(&binding->tries_faster_ways, memory_order_relaxed);
    if (is_passed_over(atomic_load_explicit(&binding->small_calls, memory_order_relaxed), arguments,
                       &self->marginal_calls) &&
        (!tries_faster || is_ready(self))) {
        return tries_faster ? pass_on(binding, arguments, binding->original)
                            : (Continuation){.jump_to = binding->original};
    }
    if (is_known_to_be_nested(self, (Caller){return_address, arguments})) {
        binding_note_nested_call(self->running);
        return tries_faster ? pass_on(binding, arguments, binding->original)
                            : (Continuation){.jump_to = binding->original};
    }
    return !self->running && is_ready(self) && self->state->habits.latest && !self->ending
               ? try_habits(binding, arguments, return_address, self)
               : follow_call(binding, arguments, return_address);
}
