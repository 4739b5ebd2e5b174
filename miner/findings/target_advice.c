#include "miner/findings/target_advice.h"

#include "core/trace/frame_names.h"
#include "miner/base/units.h"
#include "miner/findings/remedies.h"
#include "miner/findings/rewrites.h"
#include "miner/findings/switches.h"

#include <ctype.h>
#include <math.h>

static bool calls_by_name(const char *text, const char *function) {
    size_t length = strlen(function);
    for (const char *at = text; length > 0 && (at = strstr(at, function)); at++) {
        if (at[length] == '(' &&
            (at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_'))) {
            return true;
        }
    }
    return false;
}

/* Decorators and dispatchers lie between a line and the function that it names. */
static const Frame *callee_of(Edit edit, const char *text) {
    const Frame *plain = NULL;
    for (const Frame *frame = edit.frame; frame && frame > edit.stack->frames;) {
        const char *function = (--frame)->function;
        const char *package_end =
            frame_language(frame) == LANGUAGE_R ? strstr(function, "::") : NULL;
        if (calls_by_name(text, package_end ? package_end + strlen("::") : function)) {
            return frame;
        }
        bool is_wrapper = !isalpha((unsigned char)function[0]) || strstr(function, "wrap") ||
                          strstr(function, "decorat") || strstr(function, "inner");
        bool has_source = frame->line > 0 || frame->code[0];
        plain = !plain && has_source && !is_wrapper ? frame : plain;
    }
    return plain;
}

static void add_callee(const Target *target, Edit edit, Text *advice) {
    const Frame *callee = callee_of(edit, target->text);
    Routine routine = target->sites[0]->site->routine;
    if (callee) {
        frame_add_function(callee, advice);
    } else {
        text_add(advice, is_product(routine) ? "product" : routine_name(routine));
    }
}

/* How often the edit's line computes the same thing: as often as its least repeated site does. */
typedef struct {
    double times;
    bool has_one_result;
    bool is_all_copied;
} Rounds;

static Rounds rounds_of(const Target *target) {
    Rounds rounds = {.times = INFINITY, .is_all_copied = true};
    for (size_t i = 0; i < target->site_count; i++) {
        const Finding *finding = target->sites[i];
        const Tally *tally = &finding->site->tally;
        double calls = (double)tally_working_calls(tally);
        double distinct = fmax(fmax(1, calls - tally->repeats), (double)tally->cache_results);
        if (calls / distinct < rounds.times) {
            rounds.times = calls / distinct;
            rounds.has_one_result = false;
        }
        rounds.has_one_result |=
            calls / distinct == rounds.times && finding->pattern == PATTERN_INVARIANT;
        rounds.is_all_copied &= finding->pattern == PATTERN_DUPLICATE;
    }
    return rounds;
}

static void advise_whole(const Target *target, Edit edit, Text *advice) {
    Rounds rounds = rounds_of(target);
    Quantity times = show_count((uint64_t)fmin(fmax(2, round(rounds.times)), 0x1p63));
    const Finding *source = target->sites[0]->source;
    if (rounds.is_all_copied) {
        text_add(advice, "This line's ");
        add_callee(target, edit, advice);
        text_format(advice, " repeats work that was done at %s: keep that result and use it here.",
                    source ? source->name : "another site");
    } else if (rounds.has_one_result) {
        text_add(advice, "This line computes the same ");
        add_callee(target, edit, advice);
        text_format(advice, " %s times: move it out of the loop.", times.text);
    } else {
        text_add(advice, "This line's ");
        add_callee(target, edit, advice);
        text_format(advice,
                    " does all of its work about %s times over: keep what it returns, and use that "
                    "for the same inputs.",
                    times.text);
    }
}

static void advise_part(const Target *target, Edit edit, const Frame *part, bool has_switch,
                        Text *advice) {
    const Tally *tally = &target->sites[0]->site->tally;
    text_add(advice, "Inside ");
    add_callee(target, edit, advice);
    text_add(advice, ", ");
    frame_add_function(part, advice);
    text_format(advice, " repeats earlier work in %s of its calls.%s",
                show_share(ratio(tally->repeats, (double)tally_working_calls(tally))).text,
                has_switch ? "" : " Compute that part once, and keep it.");
}

static void advise_across(const Target *target, Text *advice) {
    uint64_t calls = 0;
    for (size_t i = 0; i < target->site_count; i++) {
        calls += target->sites[i]->repeats_across_processes;
    }
    text_format(advice,
                "Another process had already made %s of its calls: compute them before the workers "
                "start, or share the results.",
                show_count(calls).text);
}

/* Where the first site lies in a library, it says where. */
static void add_whereabouts(const Target *target, Edit edit, Text *advice) {
    const Finding *finding = target->sites[0];
    if (callee_of(edit, target->text)) {
        text_add(advice, "Inside ");
        add_callee(target, edit, advice);
        text_format(advice, " (%s), ", routine_name(finding->site->routine));
    } else {
        text_format(advice, "At this %s, ", routine_name(finding->site->routine));
    }
}

static void advise_as_rewrite(const Target *target, Edit edit, Text *advice) {
    Text remedy = {0};
    add_whereabouts(target, edit, advice);
    advise_rewrite(target->sites[0], rewrite_of_pattern(target->kind), advice, &remedy);
    text_format(advice, ". %s", text_string(&remedy));
    text_free(&remedy);
}

/* The evidence and advice of its first site. */
static void advise_as_site(const Target *target, Edit edit, bool has_switch, Text *advice) {
    const Finding *finding = target->sites[0];
    add_whereabouts(target, edit, advice);
    text_format(advice, "%s.", finding->evidence);
    if (!has_switch) {
        text_format(advice, " %s%s%s", finding->advice, finding->warning[0] ? " " : "",
                    finding->warning);
    }
}

char *target_advice(const Target *target, const Edits *edits) {
    const Finding *first = target->sites[0];
    Edit edit = edit_for(edits, first);
    bool repeats = is_repeat_pattern(target->kind);
    const Frame *part = repeats && !edit.repeats_whole ? repeating_part(edits, &edit) : NULL;
    const char *remedy = library_switch(&first->site->stack, target->kind);
    remedy = remedy ? remedy : library_switch(edit.stack, target->kind);
    Remedy factoring = factoring_remedy(first->site);
    /* A solve with a new right-hand side can repeat its factorization and be no repeat. */
    bool may_be_solve = factoring.clause && !factoring.also_solves;
    bool wraps_sites = target->site_count > 1 || first->pattern == PATTERN_INVARIANT;
    Text advice = {0};
    if (target->kind >= FIRST_REWRITE_PATTERN) {
        advise_as_rewrite(target, edit, &advice);
    } else if (target->kind == PATTERN_ACROSS) {
        advise_across(target, &advice);
    } else if (repeats && edit.repeats_whole && wraps_sites && !remedy && !may_be_solve) {
        advise_whole(target, edit, &advice);
    } else if (part) {
        advise_part(target, edit, part, remedy != NULL, &advice);
    } else {
        advise_as_site(target, edit, remedy != NULL, &advice);
    }
    if (remedy) {
        text_format(&advice, " %s", remedy);
    }
    return text_release(&advice);
}
