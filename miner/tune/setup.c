#include "miner/tune/setup.h"

#include "miner/run/launch.h"
#include "miner/trial/installed.h"

#include <ctype.h>
#include <stdlib.h>

bool needs_no_quotes(const char *word) {
    const char *end = word;
    while (*end && (isalnum((unsigned char)*end) || strchr("_-+=./:,@", *end))) {
        end++;
    }
    return !*end && end > word;
}

/* The user's own preloads stay, and come first. */
static StringSet variables_before(const Setup *setup, Knob end) {
    StringSet variables = {0};
    Text preloads = {0};
    for (Knob knob = 0; knob < end; knob++) {
        const Choice *choice = setup->choices[knob];
        for (size_t i = 0; choice && i < choice->variables.count; i++) {
            string_set_add(&variables, choice->variables.items[i]);
        }
        if (choice && choice->preload) {
            text_format(&preloads, ":%s", choice->preload);
        }
    }
    if (preloads.length > 0) {
        const char *own = variable_or_empty("LD_PRELOAD");
        char *entry = format_string("LD_PRELOAD=%s%s", own, text_string(&preloads) + !own[0]);
        for (char *space; (space = strchr(entry, ' '));) {
            *space = ':';
        }
        string_set_take(&variables, entry);
    }
    text_free(&preloads);
    return variables;
}

StringSet setup_variables(const Setup *setup) {
    return variables_before(setup, KNOB_COUNT);
}

static void add_quoted(Text *line, const char *word) {
    if (needs_no_quotes(word)) {
        text_add(line, word);
        return;
    }
    text_add(line, "'");
    for (const char *at = word; *at; at++) {
        text_append(line, *at == '\'' ? span_of("'\\''") : (Span){at, 1});
    }
    text_add(line, "'");
}

char *setup_prefix(const Setup *setup, bool is_brief) {
    Text line = {0};
    StringSet variables = variables_before(setup, KNOB_CACHE);
    for (size_t i = 0; i < variables.count; i++) {
        const char *value = strchr(variables.items[i], '=') + 1;
        text_add(&line, i > 0 ? " " : "");
        if (is_brief && starts_with(variables.items[i], "LD_PRELOAD=")) {
            char *name = installed_name(setup->choices[KNOB_LIBRARY]->preload);
            text_format(&line, "with %s", name);
            free(name);
        } else if (is_brief && starts_with(variables.items[i], "GLIBC_TUNABLES=")) {
            text_add(&line, "with malloc's thresholds");
        } else {
            text_append(&line, (Span){variables.items[i], (size_t)(value - variables.items[i])});
            add_quoted(&line, value);
        }
    }
    if (setup->choices[KNOB_CACHE]) {
        text_format(&line, "%s%s", line.length ? " " : "", setup->choices[KNOB_CACHE]->launcher);
    }
    string_set_free(&variables);
    return text_release(&line);
}

char *setup_command(const Setup *setup, char *const *command) {
    char *prefix = setup_prefix(setup, false);
    Text line = {0};
    text_format(&line, "%s%s", prefix, setup->choices[KNOB_CACHE] ? " --" : "");
    for (char *const *word = command; *word; word++) {
        text_add(&line, line.length ? " " : "");
        add_quoted(&line, *word);
    }
    free(prefix);
    return text_release(&line);
}

void choice_free(Choice *choice) {
    string_set_free(&choice->variables);
    free(choice->preload);
    free(choice->launcher);
}
