#include "miner/advice/advice.h"

#include "miner/advice/called_function.h"
#include "miner/advice/library_words.h"
#include "miner/advice/phrasebooks.h"
#include "miner/findings/cache_gain.h"

#define KIND(id, facts, words) [KIND_##id] = {words},
#define TALLIED_KIND(id, key, facts, words) [KIND_##id] = {words},
#define WORDS(...) .explain = __VA_ARGS__

static const Wording WORDINGS[KIND_COUNT] = {
#include "miner/analysis/kinds.inc"
};

static void add_if_any(Text *text, const char *before, const char *words) {
    if (words && words[0]) {
        text_format(text, "%s%s", before, words);
    }
}

static Advice advise(const Finding *finding, KindId kind) {
    const Wording *wording = &WORDINGS[kind];
    Advice advice = {.finding = finding, .kind = kind, .seen = wording->seen};
    if (!wording->explain) {
        return advice;
    }
    add_if_any(&advice.remedy, "", wording->remedy);
    add_if_any(&advice.remedy, ": ", wording->examples[site_language(finding->site)]);
    wording->explain(&advice);
    text_add(&advice.remedy, ".");
    if (KINDS[kind].is_rewrite && KINDS[kind].changes == CHANGES_ROUNDING) {
        text_add(&advice.remedy, " The last bits may change.");
    }
    add_if_any(&advice.remedy, " ", wording->condition);
    if (kind_is_repeat(kind) && adds_to_result(finding->site)) {
        text_truncate(&advice.remedy, 0);
        text_add(&advice.remedy,
                 "The call adds the product to its result, so it must stay: compute "
                 "the product once, in an array of its own, and add that here.");
    }
    if (kind_is_repeat(kind) && may_be_part_of_solve(finding->site)) {
        text_format(&advice.remedy, " If it is part of a solve, %s.",
                    factoring_remedy(finding->site));
    }
    return advice;
}

Advice advise_site(const Finding *finding) {
    return advise(finding, finding->kind);
}

void advice_free(Advice *advice) {
    text_free(&advice->evidence);
    text_free(&advice->remedy);
    text_free(&advice->warning);
}

static void explain_first_site(const Target *target, Text *text) {
    Advice advice = advise(target->sites[0], target->kind);
    add_whereabouts(target, text);
    text_format(text, ", %s.", text_string(&advice.evidence));
    if (!target->library_switch && !target_is_librarys(target)) {
        add_if_any(text, " ", text_string(&advice.remedy));
        add_if_any(text, " ", text_string(&advice.warning));
    }
    advice_free(&advice);
}

static void add_condition(const Target *target, Text *text) {
    if (target->condition == CONDITION_PACKAGE) {
        text_format(
            text, "Loading %s may take longer than this saves, unless the program loads it anyway.",
            target->missing_package);
    } else if (target->condition == CONDITION_LIBRARY) {
        text_add(text,
                 kind_is_repeat(target->kind) && target->edit.repeats_whole
                     ? "That holds only if the call depends on nothing else, which cannot be seen."
                     : "That is a library's own work, so it takes a change to the library.");
    } else if (target->condition == CONDITION_LIKELY) {
        text_add(text, "That holds if the loop is such a product.");
    } else if (target->condition) {
        text_add(text, WORDINGS[target->kind].condition);
    }
}

char *condition_sentence(const Target *target) {
    Text text = {0};
    add_condition(target, &text);
    return text_release(&text);
}

const char *target_title(const Target *target) {
    return WORDINGS[target->kind].title;
}

static char *advise_on_cause(const Target *target) {
    const Wording *wording = &WORDINGS[target->kind];
    Text text = {0};
    wording->of_cause(target, wording->seen, &text);
    if (wording->remedy) {
        text_format(&text, " %s", wording->remedy);
        bool has_example = target->edit.frame && !target_is_librarys(target);
        add_if_any(&text, ": ",
                   has_example ? wording->examples[site_language(target->sites[0]->site)] : NULL);
        text_add(&text, ".");
    }
    bool rounds = KINDS[target->kind].changes == CHANGES_ROUNDING;
    add_if_any(&text, " ", rounds ? "The last bits may change." : wording->effect);
    if (target->condition) {
        text_add(&text, " ");
        add_condition(target, &text);
    }
    if (KINDS[target->kind].is_of_run && target->site_count > 0) {
        text_add(&text, " Next, opscope tune can try such settings and measure the gain.");
    }
    return text_release(&text);
}

char *advise_target(const Target *target) {
    if (KINDS[target->kind].is_cause) {
        return advise_on_cause(target);
    }
    LineExplainer *explain = WORDINGS[target->kind].of_line;
    Text text = {0};
    if (!explain || !explain(target, &text)) {
        explain_first_site(target, &text);
    }
    add_if_any(&text, " ", target->library_switch ? target->library_switch->sentence : NULL);
    if (target->condition == CONDITION_LIBRARY || target->condition == CONDITION_PACKAGE) {
        text_add(&text, " ");
        add_condition(target, &text);
    } else if (target_is_librarys(target) && serving_command(target)) {
        text_format(&text, " With no edit to the library, opscope %s skips that work.",
                    serving_command(target));
    }
    return text_release(&text);
}
