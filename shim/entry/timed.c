/* The two sides of a call to a routine that is only timed. The call itself is made in assembly, so
 * that whatever it returns reaches the host. */
#include "core/base/clock.h"
#include "shim/entry/bindings.h"
#include "shim/entry/own_work.h"
#include "shim/faster/way_fill.h"
#include "shim/host/settings.h"
#include "shim/record/observe.h"
#include "shim/record/timing.h"

/* It lives in the entry's frame, so a call that never returns leaves nothing behind. */
struct TimedCall {
    uintptr_t stack_words[TIMED_STACK_WORDS];
    Arguments arguments;
    const Binding *binding;
    Thread *thread;
    unsigned epoch;
    Timing timing;
};

_Static_assert(offsetof(TimedCall, arguments) == TIMED_ARGUMENTS_OFFSET &&
                   offsetof(TimedCall, binding) == TIMED_BINDING_OFFSET &&
                   sizeof(TimedCall) <= TIMED_CALL_BYTES,
               "the entry keeps a call in its frame");

/* Each of Fortran's hidden lengths is passed as 1, since the caller may have left them out. */
static void pass_words_on(TimedCall *call, WordCount words) {
    for (size_t i = 0; i < (size_t)words.declared + words.hidden; i++) {
        uintptr_t word = i < words.declared ? *argument_word(&call->arguments, i) : 1;
        *(i < REGISTER_WORDS ? &call->arguments.words[i] : &call->stack_words[i - REGISTER_WORDS]) =
            word;
    }
}

static bool begin(Binding *binding, TimedCall *call, const TimedSizes *sizes, Caller caller) {
    Thread *thread = this_thread.state ? this_thread.state : start_recording_thread();
    CallPoint *point =
        thread ? call_point(&thread->sites.points, binding->callee.key, caller) : NULL;
    ThreadSite *site =
        point && !point->nested && !is_inside_timed_call(point)
            ? site_of_call(&thread->sites, point, &binding->callee, &this_thread.label, caller)
            : NULL;
    if (site) {
        call->thread = thread;
        call->epoch = this_thread.epoch;
        call->timing = timing_before(thread, site, binding->callee.routine, sizes);
    }
    return site != NULL;
}

static void prepare(Binding *binding) {
    if (!atomic_load_explicit(&binding->callee.function, memory_order_acquire)) {
        int host_errno = enter_own_work();
        prepare_binding(binding);
        leave_own_work(host_errno);
    }
}

static bool follow(Binding *binding, TimedCall *call, const void *return_address) {
    ThisThread *self = &this_thread;
    if (self->running) {
        binding_note_nested_call(self->running);
        return false;
    }
    prepare(binding);
    WordCount words = binding->words;
    TimedSizes sizes;
    if (!read_timed_sizes(binding->callee.spelling, words, &call->arguments, &sizes)) {
        return false;
    }
    if (self->epoch != *epoch) {
        catch_up_with_epoch();
    }
    int host_errno = enter_own_work();
    bool is_followed = begin(binding, call, &sizes, (Caller){return_address, &call->arguments});
    leave_own_work(host_errno);
    if (is_followed) {
        pass_words_on(call, words);
        call->timing.start = call->timing.is_timed ? clock_ns() : 0;
    }
    return is_followed;
}

static void try_fill(Binding *binding, TimedCall *call, bool is_followed) {
    prepare(binding);
    if (!is_fill(binding->callee.spelling, binding->dialect, &call->arguments)) {
        return;
    }
    if (this_thread.epoch != *epoch) {
        catch_up_with_epoch();
    }
    int host_errno = enter_own_work();
    if (!this_thread.state) {
        start_recording_thread();
    }
    leave_own_work(host_errno);
    uint64_t saved_ns = serve_fill((Callable){binding->callee.spelling, binding->original},
                                   binding->dialect, &call->arguments);
    if (is_followed) {
        host_errno = enter_own_work();
        observe_service(call->thread, call->timing.site, SERVICE_FILL, saved_ns);
        leave_own_work(host_errno);
    }
}

__attribute__((used)) bool enter_timed(Binding *binding, TimedCall *call,
                                       const void *return_address) {
    bool may_fill =
        settings.cache.is_on && traits_of(binding->callee.routine)->operation == OPERATION_COPY;
    if (!(settings.records || may_fill) || settings.is_asleep || this_thread.busy ||
        this_thread.is_shared) {
        return false;
    }
    bool is_followed = settings.records && follow(binding, call, return_address);
    if (may_fill) {
        try_fill(binding, call, is_followed);
    }
    return is_followed;
}

__attribute__((used)) void leave_timed(TimedCall *call) {
    uint64_t end = call->timing.is_timed ? clock_ns() : 0;
    /* A call inside it may have found that the recording has been restarted. */
    if (this_thread.state == call->thread && this_thread.epoch == call->epoch) {
        int host_errno = enter_own_work();
        timing_after(call->thread, &call->timing, end);
        leave_own_work(host_errno);
    }
}
