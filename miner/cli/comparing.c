#include "miner/cli/comparing.h"

#include "miner/base/memory.h"

#include <stdlib.h>

/* Everyone writes \d, which POSIX would take for a "d". */
static char *with_digit_classes(const char *pattern) {
    Text text = {0};
    bool is_in_class = false;
    for (const char *at = pattern; *at; at++) {
        bool is_escape = at[0] == '\\' && at[1];
        if (is_escape && at[1] == 'd') {
            text_add(&text, is_in_class ? "0-9" : "[0-9]");
        } else {
            text_append(&text, (Span){at, 1 + is_escape});
        }
        is_in_class = *at == '[' || (is_in_class && *at != ']');
        at += is_escape;
    }
    return text_release(&text);
}

static void add_ignored(Rules *rules, const char *pattern) {
    rules->ignored = with_room(rules->ignored, rules->ignored_count, sizeof(regex_t));
    regex_t *compiled = &rules->ignored[rules->ignored_count++];
    char *posix = with_digit_classes(pattern);
    int failure = regcomp(compiled, posix, REG_EXTENDED | REG_NOSUB);
    free(posix);
    if (failure) {
        char cause[128];
        regerror(failure, compiled, cause, sizeof cause);
        usage_error("--ignore takes a regular expression, not \"%s\": %s", pattern, cause);
    }
}

void take_comparing_option(int code, TrialSeries *series) {
    Trial *trial = &series->trial;
    if (code == OPTION_COMPARE) {
        trial->files = with_room(trial->files, trial->file_count, sizeof(char *));
        trial->files[trial->file_count++] = option_name();
    } else if (code == OPTION_IGNORE) {
        add_ignored(&series->rules, option_name());
    } else if (code == OPTION_NEGLIGIBLE) {
        series->rules.negligible = option_fraction();
    } else {
        series->rules.tolerance = option_fraction();
    }
}
