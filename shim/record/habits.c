#include "shim/record/habits.h"

#include "core/content/glance.h"
#include "shim/blas/describe.h"
#include "shim/blas/known_arguments.h"
#include "shim/host/modules.h"
#include "shim/host/settings.h"

enum {
    MOST_HABITS = 512,
    /* Learning takes as long as a few calls lose, so it waits for those that keep coming. */
    STRANGERS_PER_HABIT = 32,
    LEAST_USES = 4,
    USES_PER_LOOK = 8,
    LONGEST_PAUSE = 255,
    TRIAL_MISSES = 4096,
    REST_ONE_IN = 4, /* of the calls so far */
    MOST_OWN_PREMISES = PREMISE_BATCH,
};

struct Habit {
    const Arguments *arguments; /* their address stands for the stack pointer; NULL until learnt */
    const Callee *callee;
    Habit *successors[2];
    const Interpreter *interpreter;
    uint64_t interpreted_key;
    ThreadSite *site;
    Counter *counter;
    uint64_t ns;
    uint64_t uses;                /* since it was learnt */
    unsigned pause, paused_calls; /* before it is learnt again, where that has not paid */
    Pass pass;
    GlancePlaces places[FACTOR_COUNT];
    const Premise *premises_end;
    KnownArguments known;
    Premise premises[MOST_NATIVE_FRAMES + MOST_OWN_PREMISES];
};

/* But for any interpreted path. */
static inline __attribute__((always_inline)) bool fits(const Habit *habit, const Callee *callee,
                                                       const Arguments *arguments) {
    return habit->arguments == arguments && habit->callee == callee &&
           premises_hold(habit->premises, habit->premises_end) &&
           arguments_are_known(&habit->known);
}

bool habits_count(Thread *thread, const Callee *callee, const Arguments *arguments) {
    Habit *const *successors = thread->habits.latest->successors;
    Habit *habit = successors[0];
    while (!fits(habit, callee, arguments) ||
           (habit->interpreter && path_memo_key(&thread->sites.interpreted, habit->interpreter) !=
                                      habit->interpreted_key)) {
        if (habit == successors[1]) {
            return false;
        }
        habit = successors[1];
    }
    ThreadSite *site = habit->site;
    uint64_t glance =
        glance_of(glance_at(*habit->known.factors[ROLE_LHS], &habit->places[ROLE_LHS]),
                  glance_at(*habit->known.factors[ROLE_RHS], &habit->places[ROLE_RHS]));
    /* Within one site's run of calls, a tick belongs there even if it is noticed a little late. */
    bool looks_at_clock = habit != thread->habits.latest || habit->uses % USES_PER_LOOK == 0;
    if (site->budget.calls + 1 >= site->next_sketched_call ||
        (looks_at_clock && interludes_are_due(&thread->interludes)) ||
        !budget_pass_over(&thread->budget, &site->budget, &habit->pass, glance)) {
        return false;
    }
    counter_add(habit->counter, habit->pass.flops, habit->ns);
    interludes_leave(&thread->interludes, site, habit->ns);
    thread->sequence++;
    thread->habits.latest = habit;
    thread->habits.hits++;
    habit->uses++;
    return true;
}

static Habit *habit_for(Habits *habits, uint64_t key) {
    const MapEntry *known = map_find(&habits->by_key, key);
    if (known || ++habits->strangers % STRANGERS_PER_HABIT != 0) {
        return known ? known->pointer : NULL;
    }
    if (habits->by_key.count == MOST_HABITS) {
        habits_forget(habits);
    }
    Habit *habit = map_block(&habits->by_key, key, sizeof *habit);
    if (habit) {
        habit->successors[0] = habit->successors[1] = habit;
    }
    return habit;
}

static void follow(Habits *habits, Habit *habit) {
    Habit **successors = habits->latest ? habits->latest->successors : NULL;
    if (successors && successors[0] != habit) {
        successors[1] = successors[0];
        successors[0] = habit;
    }
    habits->latest = habit;
}

/* What the site, its counter and its price depend on, besides the call. */
static void add_own_premises(Habit *habit, const Thread *thread, size_t count) {
    habit->premises[count++] = premise_at(&module_loads);
    habit->premises[count++] = premise_at(&this_thread.label.key);
    habit->premises[count++] = premise_at(&thread->recorder.retirements);
    habit->premises[count++] = premise_at(&habit->site->flow.is_followed);
    habit->premises_end = premises_pad(habit->premises, count);
}

static bool learn(Habit *habit, Thread *thread, const Arrival *arrival, const Call *call) {
    const CallPoint *point = call_point_premises(&thread->sites.points, arrival->callee->key,
                                                 arrival->caller, habit->premises);
    /* A caller may have passed one variable both as a size and for the result. */
    Call now;
    if (!point || (point->interpreter && !arrival->interpreted_key) ||
        !describe_call(arrival->spelling, arrival->dialect, arrival->arguments, &now) ||
        !same_shape(now.shape, call->shape) || now.flops != call->flops) {
        return false;
    }
    add_own_premises(habit, thread, point->step_count);
    habit->interpreter = point->interpreter;
    habit->interpreted_key = arrival->interpreted_key;
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        habit->places[role] = glance_places(&now.operands[role]);
    }
    return learn_arguments(arrival->spelling, arrival->arguments, &now, &habit->known);
}

static void renew(Habit *habit, Thread *thread, ThreadSite *site, const Arrival *arrival,
                  const Observation *observation) {
    habit->pause = habit->uses >= LEAST_USES ? 0 : (2 * habit->pause + 1) & LONGEST_PAUSE;
    habit->paused_calls = habit->pause;
    habit->uses = 0;
    habit->callee = arrival->callee;
    habit->site = site;
    habit->counter = site->counter;
    bool is_learnt = site->counter && learn(habit, thread, arrival, &observation->call);
    habit->arguments = is_learnt ? arrival->arguments : NULL;
}

/* Where most calls follow none, looking for one only adds to them. */
static void review(Habits *habits, uint64_t sequence) {
    if (habits->hits < habits->misses / 2) {
        habits->resting_until = sequence + sequence / REST_ONE_IN;
        habits->latest = NULL;
    }
    habits->hits = habits->misses = 0;
}

/* The cache and the watchpoints must see their calls, and a thread that is ending, or that a signal
 * handler has jumped out of, needs more done for each. */
static bool may_form_habit(const Thread *thread, const Price *price) {
    return thread->sequence >= thread->habits.resting_until && !settings.watches &&
           (!settings.cache.is_on || (price->size == CALL_TINY && !settings.cache.serves_all)) &&
           !this_thread.ending && !this_thread.defers_signals;
}

void habits_learn(Thread *thread, ThreadSite *site, const Arrival *arrival,
                  const Observation *observation) {
    uint64_t flops = observation->call.flops;
    Pass pass;
    if (!may_form_habit(thread, &observation->price) ||
        !budget_grant_pass(&thread->budget, &site->budget, &observation->price, &pass)) {
        return;
    }
    if (++thread->habits.misses == TRIAL_MISSES) {
        review(&thread->habits, thread->sequence);
        return;
    }
    uint64_t place = mix(arrival->point + (uintptr_t)arrival->arguments, (uintptr_t)site);
    Habit *habit = habit_for(&thread->habits, nonzero((place ^ arrival->interpreted_key) + flops));
    if (!habit) {
        return;
    }
    follow(&thread->habits, habit);
    if (observation->plan.timed || habit->ns == 0) {
        habit->ns = call_rate_ns(*call_rate_of(&thread->rates, site, flops), flops);
    }
    if (habit->paused_calls > 0) {
        habit->paused_calls--;
    } else if (!observation->plan.fingerprint &&
               !fits(habit, arrival->callee, arrival->arguments)) {
        habit->pass = pass;
        renew(habit, thread, site, arrival, observation);
    }
}
