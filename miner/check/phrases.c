#include "miner/check/phrases.h"

#include "miner/advice/advice.h"
#include "miner/findings/names.h"

#include <math.h>
#include <stdio.h>

enum { MOST_NAMED_INPUTS = 3, MOST_DECIMALS = 12 };

const char *status_name(Status status) {
    static const char *const names[] = {"passed", "failed", "undecided"};
    return names[status];
}

static const struct {
    const char *name, *heading;
} CHANGE_WORDS[CHANGE_KIND_COUNT] = {
    [CHANGE_NEW] = {"new", "New sites"},
    [CHANGE_GROWN] = {"grown", "Grown sites"},
    [CHANGE_IMPROVED] = {"improved", "Improved sites"},
    [CHANGE_VANISHED] = {"vanished", "Vanished sites"},
    [CHANGE_MOVED] = {"moved", "Moved sites"},
    [CHANGE_IGNORED] = {"ignored", "Ignored sites"},
    [CHANGE_NONE] = {"unchanged", "Unchanged sites"},
};

const char *change_name(ChangeKind kind) {
    return CHANGE_WORDS[kind].name;
}

const char *change_heading(ChangeKind kind) {
    return CHANGE_WORDS[kind].heading;
}

Quantity show_amount(Measure measure, double amount) {
    if (measure == MEASURE_CALLS) {
        return show_count((uint64_t)fmin(amount, 0x1p63));
    }
    return measure == MEASURE_NS ? show_seconds(amount / 1e9) : show_flops(amount);
}

Quantity show_rise(Measure measure, double rise) {
    Quantity shown = {"0"};
    if (rise != 0) {
        (void)snprintf(shown.text, sizeof shown.text, "%c%.38s", rise > 0 ? '+' : '-',
                       show_amount(measure, fabs(rise)).text);
    }
    return shown;
}

Quantity show_cause(const Ruling *ruling, const Cause *cause) {
    Measure measure = limit_measure(ruling->limit);
    return ruling->limit == LIMIT_REUSABLE
               ? show_amount(measure, cause->amount)
               : show_rise(measure,
                           ruling->limit == LIMIT_FLOPS_FALL ? -cause->amount : cause->amount);
}

/* With enough decimals to tell it from 0 and from its limit. */
static Quantity show_percent(double percent, double allowed) {
    int decimals = 1;
    double nearest = fmin(fabs(percent), fabs(percent - allowed));
    while (nearest > 1e-11 && nearest < pow(10, -decimals) && decimals < MOST_DECIMALS) {
        decimals++;
    }
    double scale = pow(10, decimals);
    Quantity shown;
    (void)snprintf(shown.text, sizeof shown.text, "%.15g%%", round(percent * scale) / scale + 0.0);
    return shown;
}

static void add_finding(const Ruling *ruling, Text *sentence) {
    static const char *const subjects[LIMIT_COUNT] = {
        [LIMIT_FLOPS_RISE] = "Total FLOPs",
        [LIMIT_FLOPS_FALL] = "FLOPs in BLAS and LAPACK",
        [LIMIT_REUSABLE_RISE] = "Exactly reusable FLOPs",
        [LIMIT_CALLS_RISE] = "Calls",
        [LIMIT_TIME_RISE] = "BLAS time",
    };
    Limit limit = ruling->limit;
    double rise = limit == LIMIT_FLOPS_FALL ? -ruling->found : ruling->found;
    Quantity found = show_percent(subjects[limit] ? fabs(rise) : rise, ruling->allowed);
    if (limit == LIMIT_REUSABLE) {
        text_format(sentence, "%s of the FLOPs are exactly reusable", found.text);
    } else if (limit == LIMIT_SITE_RISE && ruling->cause_count > 0) {
        text_format(sentence, "%s site%s new or rose too far in FLOPs",
                    show_count(ruling->cause_count).text,
                    ruling->cause_count == 1 ? " is" : "s are");
    } else if (limit == LIMIT_SITE_RISE) {
        text_format(sentence, "No site's FLOPs rose by more than %s", found.text);
    } else if (rise == 0) {
        text_format(sentence, "%s did not change", subjects[limit]);
    } else if (isinf(rise)) {
        text_format(sentence, "%s rose, and the baseline has no work to compare with",
                    subjects[limit]);
    } else {
        text_format(sentence, "%s %s by %s%s", subjects[limit], rise > 0 ? "rose" : "fell",
                    found.text, limit == LIMIT_REUSABLE_RISE ? " of the baseline's total" : "");
    }
}

char *phrase_ruling(const Ruling *ruling) {
    Text sentence = {0};
    add_finding(ruling, &sentence);
    if (ruling->lowest < ruling->highest && isfinite(ruling->highest) &&
        !ruling->needs_new_baseline) {
        text_format(&sentence, " (an estimate: the %s is between %s and %s)",
                    ruling->limit == LIMIT_REUSABLE ? "share" : "rise",
                    show_percent(ruling->lowest, ruling->allowed).text,
                    show_percent(ruling->highest, ruling->allowed).text);
    }
    text_format(&sentence, "; --%s allows %.12g%%.", limit_option(ruling->limit), ruling->allowed);
    if (ruling->status == STATUS_UNDECIDED && ruling->needs_new_baseline) {
        text_add(&sentence, " An older opscope recorded one of the runs, and may have missed that "
                            "work. Record and save the baseline again.");
    } else if (ruling->status == STATUS_UNDECIDED) {
        text_format(&sentence, " That lies within the error: record %s with OPSCOPE_DETAIL=full.",
                    ruling->limit == LIMIT_REUSABLE ? "again" : "both runs");
    }
    return text_release(&sentence);
}

void add_input_names(const Findings *findings, Text *names) {
    const StringSet *inputs = &findings->mining->inputs;
    for (size_t i = 0; i < inputs->count && i < MOST_NAMED_INPUTS; i++) {
        text_add(names, i > 0 ? ", " : "");
        text_add_printable(names, inputs->items[i]);
    }
    if (inputs->count > MOST_NAMED_INPUTS) {
        text_format(names, " and %zu more", inputs->count - MOST_NAMED_INPUTS);
    }
}

char *phrase_unknown(Limit limit, const Findings *input) {
    bool needs_times = limit_measure(limit) == MEASURE_NS;
    const char *cause = "no call was fingerprinted. Record with OPSCOPE_DETAIL=full";
    if (input->mining->inexact) {
        cause = "a tidy trace has only samples. Record with opscope's shim";
    } else if (needs_times) {
        cause = "a summary has them only on request. Save it with --times";
    }
    Text sentence = {0};
    text_format(&sentence, "There are no %s in ", needs_times ? "times" : "exact reuse figures");
    add_input_names(input, &sentence);
    text_format(&sentence, ": %s, or pass --%s off.", cause, limit_option(limit));
    return text_release(&sentence);
}

char *phrase_verdict(const Judgement *judgement) {
    if (judgement->problems.count > 0) {
        return copy_string(
            "Cannot judge: an input is missing, damaged or incomplete, or its run failed.");
    }
    if (judgement->status == STATUS_PASSED) {
        return copy_string("Passed: no limit is breached.");
    }
    size_t count = 0;
    for (size_t i = 0; i < judgement->ruling_count; i++) {
        count += judgement->rulings[i].status == judgement->status;
    }
    bool has_failed = judgement->status == STATUS_FAILED;
    return format_string("%s: %zu %s %s.", has_failed ? "Failed" : "Cannot judge", count,
                         count == 1 ? "limit is" : "limits are",
                         has_failed ? "breached" : "undecided");
}

char *phrase_inputs(const Judgement *judgement) {
    Text phrase = {0};
    add_input_names(judgement->sides[SIDE_CURRENT], &phrase);
    if (judgement->sides[SIDE_BASELINE]) {
        text_add(&phrase, " against ");
        add_input_names(judgement->sides[SIDE_BASELINE], &phrase);
    } else {
        text_add(&phrase, ", with no baseline");
    }
    return text_release(&phrase);
}

static void add_amounts(const Change *change, Measure measure, Text *phrase) {
    Side latest = change->sides[SIDE_CURRENT] ? SIDE_CURRENT : SIDE_BASELINE;
    const Total *before = change->amounts.of[SIDE_BASELINE];
    const Total *after = change->amounts.of[latest];
    if (change->sides[SIDE_BASELINE] && before[measure] != after[measure]) {
        text_format(phrase, "%s -> ", show_amount(measure, (double)before[measure]).text);
    }
    text_add(phrase, show_amount(measure, (double)after[measure]).text);
}

char *phrase_change(const Change *change) {
    const Amounts *amounts = &change->amounts;
    Text phrase = {0};
    if (change->kind == CHANGE_MOVED) {
        text_add(&phrase, "was ");
        add_site_title(change->sides[SIDE_BASELINE], &phrase);
        text_add(&phrase, ": ");
    } else if (change->kind == CHANGE_NEW || change->kind == CHANGE_VANISHED) {
        text_format(&phrase, "%s: ", change_name(change->kind));
    }
    add_amounts(change, MEASURE_CALLS, &phrase);
    text_format(&phrase, " call%s, ", plural(latest_finding(change)->site->tally.calls));
    add_amounts(change, MEASURE_FLOPS, &phrase);
    if (amounts->of[SIDE_BASELINE][MEASURE_REUSABLE] ||
        amounts->of[SIDE_CURRENT][MEASURE_REUSABLE]) {
        text_add(&phrase, ", reusable ");
        add_amounts(change, MEASURE_REUSABLE, &phrase);
    }
    text_add(&phrase, latest_finding(change)->estimated ? " (reuse estimated)" : "");
    return text_release(&phrase);
}

char *phrase_advice(const Change *change) {
    const Finding *finding = change->sides[SIDE_CURRENT];
    Text phrase = {0};
    if (finding && finding->exact) {
        Advice advice = advise_site(finding);
        text_format(&phrase, "%s (%s): %s. %s", verdict_name(finding->verdict),
                    KINDS[finding->kind].name, text_string(&advice.evidence),
                    text_string(&advice.remedy));
        advice_free(&advice);
    }
    return text_release(&phrase);
}
