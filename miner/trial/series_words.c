#include "miner/trial/series_words.h"

#include "miner/base/sentences.h"

char *describe_difference(const Agreement *agreement) {
    return format_string(agreement->numbers[0] ? "%s (%s)" : "%s", agreement->where,
                         agreement->numbers);
}

char *describe_unsteadiness(const TrialSeries *series) {
    const Agreement *steadiness = &series->steadiness;
    const char *line = steadiness->line.text;
    return format_string(
        "from one plain run to the next, %s%s%s%s. If that is a time, leave the line "
        "out with --ignore; if it is random, fix the seed.",
        steadiness->where, line[0] ? ", \"" : "", line, line[0] ? "\"" : "");
}

void note_omissions(const TrialSeries *series, StringSet *notes) {
    static const char *const NAMES[INCIDENTAL_COUNT] = {"", "times", "dates", "process ids"};
    const char *names[INCIDENTAL_COUNT];
    size_t count = 0;
    for (Incidental kind = INCIDENTAL_TIME; kind < INCIDENTAL_COUNT; kind++) {
        names[count] = NAMES[kind];
        count += series->rules.has_left_out[kind];
    }
    Text list = {0};
    for (size_t i = 0; i < count; i++) {
        text_add(&list, i > 0 && i + 1 < count ? ", " : "");
        text_format(&list, "%s%s", i > 0 && i + 1 == count ? " and " : "", names[i]);
    }
    if (count > 0) {
        add_note(notes,
                 "It prints %s that vary from run to run, and those were left out, as in \"%s\".",
                 text_string(&list), series->rules.first_left_out.text);
    }
    text_free(&list);
    if (series_is_silent(series)) {
        add_note(notes,
                 "It prints nothing, so only its status was compared; --compare FILE adds a file.");
    }
}
