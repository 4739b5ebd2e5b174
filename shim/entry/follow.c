#include "shim/entry/follow.h"

#include "core/base/clock.h"
#include "core/base/mix.h"
#include "shim/blas/batch.h"
#include "shim/cache/process_totals.h"
#include "shim/cache/serve.h"
#include "shim/entry/own_work.h"
#include "shim/faster/faster.h"
#include "shim/faster/tiny_products.h"
#include "shim/host/settings.h"
#include "shim/record/habits.h"
#include "shim/record/observe.h"

#include <errno.h>

typedef struct {
    Binding *binding;
    const void *function;
    Thread *thread;
    ThreadSite *site; /* NULL for a call that is not to be recorded */
    uint64_t place;   /* for the cache; 0 for a call that is not to be served */
    bool is_nested;   /* in another call of ours */
    Arguments *arguments;
    const void *return_address;
    uintptr_t point; /* these two are for its Arrival */
    uint64_t interpreted_key;
    FasterAnswer *faster; /* gets what the faster ways did; or NULL */
} Route;

/* Each of Fortran's hidden lengths is passed as 1, since the caller may have left them out. */
static inline uintptr_t call_routine(const Route *route) {
    size_t declared = route->binding->words.declared;
    size_t hidden = route->binding->words.hidden;
    for (; declared < REGISTER_WORDS && hidden > 0; hidden--) {
        route->arguments->words[declared++] = 1;
    }
    return call_function(route->function, route->arguments,
                         declared > REGISTER_WORDS ? declared - REGISTER_WORDS : 0, hidden);
}

static inline Dialect dialect_of(const Route *route) {
    return atomic_load_explicit(&route->binding->dialect, memory_order_relaxed);
}

static uintptr_t call_routine_for_ways(const void *route) {
    return call_routine(route);
}

/* Every call of a routine comes here, however small or nested, so that equal calls get equal
 * answers. None of these routines returns a value. */
__attribute__((noinline)) static bool is_answered_faster(const Route *route) {
    Binding *binding = route->binding;
    Call call;
    if (this_thread.busy || this_thread.is_shared ||
        !describe_call(binding->callee.spelling, dialect_of(route), route->arguments, &call)) {
        return false;
    }
    Binding *outer = this_thread.running;
    this_thread.running = binding;
    FasterAnswer answer = faster_answer(&(Request){.call = &call,
                                                   .spelling = binding->callee.spelling,
                                                   .dialect = dialect_of(route),
                                                   .arguments = route->arguments,
                                                   .function = route->function,
                                                   .forward = call_routine_for_ways,
                                                   .route = route},
                                        binding->faster);
    this_thread.running = outer;
    if (is_served(answer.service) && !outer) {
        totals_count_faster(answer.saved_ns);
    }
    if (route->faster) {
        *route->faster = answer;
    }
    return answer.is_answered;
}

static inline bool tries_faster_ways(const Binding *binding) {
    return atomic_load_explicit(&binding->tries_faster_ways, memory_order_relaxed);
}

static inline uintptr_t forward(const Route *route) {
    if (tries_faster_ways(route->binding) && is_answered_faster(route)) {
        return 0;
    }
    this_thread.running = route->binding;
    uintptr_t result = call_routine(route);
    this_thread.running = NULL;
    return result;
}

__attribute__((noinline)) Continuation pass_on(Binding *binding, Arguments *arguments,
                                               const void *function) {
    TinyOutcome outcome = tries_faster_ways(binding) ? TINY_UNDECIDED : TINY_FOR_ROUTINE;
    if (outcome == TINY_UNDECIDED && binding->callee.spelling.family == FAMILY_GEMM &&
        settings.cache.level > LEVEL_SAME_BITS && !settings.cache.verifies &&
        !settings.cache.serves_all) {
        outcome = try_tiny_product(binding->faster, binding->dialect, arguments);
    }
    if (outcome == TINY_SERVED && !this_thread.running) {
        totals_count_faster(0);
    }
    bool is_answered = outcome == TINY_SERVED ||
                       (outcome == TINY_UNDECIDED &&
                        is_answered_faster(&(Route){binding, function, .arguments = arguments}));
    return (Continuation){.jump_to = is_answered ? NULL : function};
}

static inline const void *function_to_run(Binding *binding, bool nested) {
    /* An overriding library may be a mere switch that fetches the original and calls it. */
    if (nested && (!settings.blas[0] || binding->fetched_by_handle)) {
        return binding->original;
    }
    const void *function = atomic_load_explicit(&binding->callee.function, memory_order_acquire);
    return function ? function : prepare_binding(binding);
}

static uintptr_t forward_for_cache(const void *route) {
    return forward(route);
}

static bool suits_faster_way(const void *route, const Call *call) {
    return faster_suits(call, ((const Route *)route)->binding->faster);
}

__attribute__((noinline)) static Answer ask_cache(const Route *route, Call *call) {
    Answer answer = cache_answer(&(Request){
        .call = call,
        .spelling = route->binding->callee.spelling,
        .dialect = dialect_of(route),
        .arguments = route->arguments,
        .function = route->function,
        .surveys = &route->binding->surveys,
        .vectors = route->thread->vectors,
        .ledger = ledger_of(&route->thread->ledgers, route->place, call),
        .forward = forward_for_cache,
        .route = route,
        .suits_faster_way = tries_faster_ways(route->binding) ? suits_faster_way : NULL});
    this_thread.marginal_calls = answer.is_promising ? 0 : this_thread.marginal_calls;
    return answer;
}

__attribute__((noinline)) static uintptr_t serve_unrecorded(const Route *route) {
    Call call;
    if (!describe_call(route->binding->callee.spelling, dialect_of(route), route->arguments,
                       &call)) {
        return forward(route);
    }
    recorder_mark_call(&route->thread->recorder, true);
    Answer answer = ask_cache(route, &call);
    recorder_mark_call(&route->thread->recorder, false);
    return answer.result;
}

static uint64_t place_of(const CallPoint *point) {
    return nonzero(point->key +
                   (point->interpreter ? interpreter_coarse_key(point->interpreter) : 0));
}

/* Unless calls are recorded, such a one has been passed over already. */
static bool is_too_small_to_serve(const Route *route) {
    return settings.records &&
           is_passed_over(small_calls_of(route->binding->callee.spelling, route->binding->words),
                          route->arguments, &this_thread.marginal_calls);
}

static inline void find_site(Route *route, CallPoint *point, Caller caller) {
    ThreadSites *sites = &route->thread->sites;
    bool is_interpreted = point->interpreter != NULL;
    route->point = (uintptr_t)point;
    route->site = site_of_call(sites, point, &route->binding->callee, &this_thread.label, caller);
    route->interpreted_key = is_interpreted ? sites->interpreted.key : 0;
}

static inline void find_route(Route *route, Caller caller) {
    Thread *thread = this_thread.state ? this_thread.state : start_recording_thread();
    CallPoint *point =
        thread ? call_point(&thread->sites.points, route->binding->callee.key, caller) : NULL;
    route->thread = thread;
    route->is_nested = point && point->nested;
    if (route->is_nested && settings.cache.level > LEVEL_SAME_BITS &&
        !route->binding->callee.function) {
        prepare_binding(route->binding);
    }
    route->function = function_to_run(route->binding, route->is_nested);
    if (!point) {
        report_lost_calls("out of memory");
    } else if (!route->is_nested) {
        this_thread.running = NULL;
        route->place = settings.cache.is_on && !is_too_small_to_serve(route) ? place_of(point) : 0;
        if (settings.records) {
            find_site(route, point, caller);
        }
    } else if (this_thread.running) {
        binding_note_nested_call(this_thread.running);
    }
}

static inline void learn_habit(const Route *route, const Observation *observation) {
    Arrival arrival = {.callee = &route->binding->callee,
                       .spelling = route->binding->callee.spelling,
                       .dialect = dialect_of(route),
                       .arguments = route->arguments,
                       .caller = {route->return_address, route->arguments},
                       .point = route->point,
                       .interpreted_key = route->interpreted_key};
    habits_learn(route->thread, route->site, &arrival, observation);
}

/* Called within the shim's own work, as is its twin for batches. */
static inline __attribute__((always_inline)) uintptr_t forward_and_record(Route *route,
                                                                          int host_errno) {
    Observation observation;
    if (!describe_call(route->binding->callee.spelling, dialect_of(route), route->arguments,
                       &observation.call)) {
        /* Counted now, as the error handler may not return. */
        observe_idle(route->thread, route->site);
        leave_own_work(host_errno);
        return forward(route);
    }
    recorder_mark_call(&route->thread->recorder, true);
    observation.faster = settings.cache.level == LEVEL_SAME_BITS ? route->binding->faster : NULL;
    observe_before(route->thread, route->site, &route->binding->callee, &observation);
    leave_own_work(host_errno);

    FasterAnswer faster = {0};
    route->faster = &faster;
    observation.start = observation.plan.timed ? clock_ns() : 0;
    Answer answer =
        route->place ? ask_cache(route, &observation.call) : (Answer){.result = forward(route)};
    uint64_t end = observation.plan.timed ? clock_ns() : 0;

    host_errno = enter_own_work();
    if (describe_outcome(route->binding->callee.spelling, dialect_of(route), route->arguments,
                         answer.result, &observation.call)) {
        observe_after(route->thread, route->site, &observation, end - observation.start);
        if (!tries_faster_ways(route->binding)) {
            learn_habit(route, &observation);
        }
    } else {
        observe_idle(route->thread, route->site);
    }
    if (settings.cache.is_on) {
        bool is_kept = is_served(answer.service);
        observe_service(route->thread, route->site,
                        is_kept ? answer.service : more_telling(answer.service, faster.service),
                        is_kept ? answer.saved_ns : faster.saved_ns);
    }
    route->faster = NULL;
    recorder_mark_call(&route->thread->recorder, false);
    leave_own_work(host_errno);
    return answer.result;
}

/* gemm leaves its factors as they were, so the members can be looked at afterwards. They share
 * the time by their FLOPs. */
static void record_batch(const Route *route, uint64_t start, uint64_t ns) {
    const Batch whole =
        batch_start(route->binding->callee.spelling, dialect_of(route), route->arguments);
    if (!whole.is_readable) {
        report_lost_calls("a batch has integers of unknown width");
    }
    Observation observation;
    observation.faster = NULL;
    uint64_t flops = 0;
    for (Batch batch = whole; batch_next(&batch, &observation.call);) {
        flops += observation.call.flops;
    }
    for (Batch batch = whole; batch_next(&batch, &observation.call);) {
        if (observation.call.flops == 0 || flops == 0) {
            observe_idle(route->thread, route->site);
            continue;
        }
        observe_before(route->thread, route->site, &route->binding->callee, &observation);
        observation.plan.timed = true;
        observation.start = start;
        uint64_t own_ns = (uint64_t)((__uint128_t)ns * observation.call.flops / flops);
        observe_after(route->thread, route->site, &observation, own_ns);
        start += own_ns;
    }
}

__attribute__((noinline)) static uintptr_t forward_and_record_batch(const Route *route,
                                                                    int host_errno) {
    recorder_mark_call(&route->thread->recorder, true);
    leave_own_work(host_errno);
    uint64_t start = clock_ns();
    uintptr_t result = forward(route);
    uint64_t ns = clock_ns() - start;
    host_errno = enter_own_work();
    record_batch(route, start, ns);
    recorder_mark_call(&route->thread->recorder, false);
    leave_own_work(host_errno);
    return result;
}

__attribute__((noinline)) static uintptr_t forward_unseen(Route *route, const char *cause) {
    int host_errno = errno;
    const void *function = route->binding->callee.function;
    route->function = function ? function : route->binding->original;
    report_lost_calls(cause);
    errno = host_errno;
    return forward(route);
}

__attribute__((noinline)) Continuation follow_call(Binding *binding, Arguments *arguments,
                                                   const void *return_address) {
    Route route = {.binding = binding, .arguments = arguments, .return_address = return_address};
    Caller caller = {return_address, arguments};
    if (this_thread.is_shared) {
        return (Continuation){.result = forward_unseen(&route, "there are too many threads")};
    }
    if (this_thread.epoch != *epoch) {
        catch_up_with_epoch();
    }
    if (this_thread.busy && thread_is_interrupted(caller)) {
        return (Continuation){.result =
                                  forward_unseen(&route, "BLAS was called from a signal handler")};
    }
    int host_errno = enter_own_work();
    find_route(&route, caller);
    bool is_batch = binding->callee.spelling.convention == CONVENTION_CBLAS_BATCH;
    if (!route.site) {
        leave_own_work(host_errno);
        if (route.is_nested) {
            return pass_on(binding, arguments, route.function);
        }
        return (Continuation){.result = route.place && !is_batch ? serve_unrecorded(&route)
                                                                 : forward(&route)};
    }
    return (Continuation){.result = is_batch ? forward_and_record_batch(&route, host_errno)
                                             : forward_and_record(&route, host_errno)};
}

__attribute__((noinline)) uintptr_t forward_counted(Binding *binding, Arguments *arguments) {
    return forward(&(Route){binding, binding->callee.function, .arguments = arguments});
}
