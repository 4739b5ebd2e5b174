/* Advice that speaks of a whole line, and not of one site under it. */
#include "core/trace/frame_names.h"
#include "miner/advice/called_function.h"
#include "miner/advice/explanation.h"
#include "miner/advice/phrasebooks.h"
#include "miner/base/units.h"

/* How often the edit's line computes the same thing: as often as its least repeated site does. */
typedef struct {
    double times;
    bool is_invariant, has_one_result;
    bool is_all_copied;
} Recurrence;

static Recurrence recurrence_of(const Target *target) {
    Recurrence recurrence = {.times = INFINITY, .is_all_copied = true};
    for (size_t i = 0; i < target->site_count; i++) {
        const Finding *finding = target->sites[i];
        const Tally *tally = &finding->site->tally;
        double calls = (double)tally_working_calls(tally);
        double distinct = fmax(fmax(1, calls - tally->repeats), (double)tally->cache_results);
        if (calls / distinct < recurrence.times) {
            recurrence.times = calls / distinct;
            recurrence.is_invariant = recurrence.has_one_result = false;
        }
        if (calls / distinct == recurrence.times && finding->kind == KIND_INVARIANT) {
            recurrence.is_invariant = true;
            recurrence.has_one_result |= has_one_product(finding->site);
        }
        recurrence.is_all_copied &= finding->kind == KIND_DUPLICATE;
    }
    return recurrence;
}

/* The line itself makes the call. It may do more, so only the call is to move. */
static void explain_whole(const Target *target, Text *advice) {
    Recurrence recurrence = recurrence_of(target);
    Quantity times = show_count(count_of(fmax(2, recurrence.times)));
    const Finding *source = target->sites[0]->source;
    if (recurrence.is_all_copied) {
        text_add(advice, "This line's ");
        add_callee(target, advice);
        text_format(advice, " repeats work that was done at %s: keep that result and use it here.",
                    source ? source->name : "another site");
    } else if (recurrence.has_one_result) {
        text_add(advice, "This line computes the same ");
        add_callee(target, advice);
        text_format(advice, " %s times: move that computation out of the loop.", times.text);
    } else if (recurrence.is_invariant) {
        text_add(advice, "This line computes the same ");
        add_callee(target, advice);
        text_format(advice,
                    " about %s times in a row: move that computation to where its operands change.",
                    times.text);
    } else {
        text_add(advice, "This line's ");
        add_callee(target, advice);
        text_format(advice,
                    " does all of its work about %s times over: keep what it returns, and use that "
                    "for the same inputs.",
                    times.text);
    }
}

/* Only the function's linear algebra is known to repeat. */
static void explain_function(const Target *target, Text *advice) {
    Recurrence recurrence = recurrence_of(target);
    const Finding *source = target->sites[0]->source;
    text_add(advice, "The linear algebra inside ");
    add_called_function(target, advice);
    if (recurrence.is_all_copied) {
        text_format(advice, " repeats what was done at %s.",
                    source ? source->name : "another site");
    } else {
        text_format(advice, " is done about %s times over for the same inputs.",
                    show_count(count_of(fmax(2, recurrence.times))).text);
    }
    if (!target->library_switch) {
        text_format(advice, " %s, unless it also draws random numbers or changes state.",
                    recurrence.has_one_result ? "Call it once, before the loop"
                                              : "Keep its results and use them again");
    }
}

static void explain_part(const Target *target, Text *advice) {
    const Tally *tally = &target->sites[0]->site->tally;
    text_add(advice, "Inside ");
    add_called_function(target, advice);
    text_add(advice, ", ");
    frame_add_function(target->repeating_part, advice);
    text_format(advice, " repeats earlier work in %s of its calls.",
                show_share(ratio(tally->repeats, (double)tally_working_calls(tally))).text);
    if (!target->library_switch && !target_is_librarys(target)) {
        text_add(advice, " Compute that part once, and keep it.");
    }
}

bool explain_repeating_line(const Target *target, Text *advice) {
    const Finding *first = target->sites[0];
    bool wraps_sites =
        (target->site_count > 1 && !comes_to_rest(first->site)) || first->kind == KIND_INVARIANT;
    /* A solve with a new right-hand side can repeat its factorization and be no repeat. */
    bool is_whole = target->edit.repeats_whole && !may_be_part_of_solve(first->site) &&
                    !adds_to_result(first->site);
    if (is_whole && target->edit.reach != REACH_DIRECT) {
        explain_function(target, advice);
    } else if (is_whole && wraps_sites && !target->library_switch) {
        explain_whole(target, advice);
    } else if (target->repeating_part) {
        explain_part(target, advice);
    }
    return advice->length > 0;
}

bool explain_across(const Target *target, Text *advice) {
    uint64_t calls = 0;
    for (size_t i = 0; i < target->site_count; i++) {
        calls += target->sites[i]->repeats_across_processes;
    }
    text_format(advice, "Another process had already made %s of its calls%s.",
                show_count(calls).text,
                target_is_librarys(target)
                    ? ""
                    : ": compute them before the workers start, or share the results");
    return true;
}
