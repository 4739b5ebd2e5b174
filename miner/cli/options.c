#include "miner/cli/options.h"

#include "miner/base/memory.h"
#include "miner/cli/help.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_OPTIONS = 32 };

static struct {
    char spelling[32];
    const char *const *choices;
} latest;

void exit_with_hint(void) {
    (void)fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
    exit(EXIT_TROUBLE);
}

/* A command's options as getopt_long takes them. */
typedef struct {
    const Option *rows[MOST_OPTIONS];
    struct option longs[MOST_OPTIONS + 1];
    size_t count;
    char letters[2 * MOST_OPTIONS + 2];
} Syntax;

static void add_options(Syntax *syntax, const Option *option) {
    for (; option->help && syntax->count < MOST_OPTIONS; option++) {
        if (!option->name) {
            continue;
        }
        syntax->rows[syntax->count] = option;
        syntax->longs[syntax->count++] = (struct option){
            option->name, option->value ? required_argument : no_argument, NULL, option->code};
        if (option->code < FIRST_LONG_CODE) {
            char *end = strchr(syntax->letters, '\0');
            end[0] = (char)option->code;
            end[1] = option->value ? ':' : '\0';
        }
    }
}

int next_option(int argc, char **argv, const Command *command) {
    Syntax syntax = {.letters = {command->runs_program ? '+' : '\0'}};
    add_options(&syntax, COMMON_OPTIONS);
    add_options(&syntax, command->options);
    argv[0] = program_invocation_short_name; /* getopt starts its messages with it */
    int code = getopt_long(argc, argv, syntax.letters, syntax.longs, NULL);
    if (code == OPTION_HELP) {
        print_help(command);
        exit(EXIT_SUCCESS);
    }
    if (code == OPTION_VERSION) {
        printf("%s %s\n", program_invocation_short_name, OPSCOPE_VERSION);
        exit(EXIT_SUCCESS);
    }
    if (code == '?') {
        exit_with_hint();
    }
    for (size_t i = 0; i < syntax.count; i++) {
        if (syntax.rows[i]->code == code) {
            (void)snprintf(latest.spelling, sizeof latest.spelling, "--%s", syntax.rows[i]->name);
            latest.choices = syntax.rows[i]->choices;
        }
    }
    if (code != -1 && latest.choices) {
        option_choice();
    }
    return code;
}

size_t parse_choice(const char *what, const char *value, const char *const *choices) {
    char list[256] = "";
    for (size_t i = 0; choices[i]; i++) {
        if (strcmp(choices[i], value) == 0) {
            return i;
        }
        size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", choices[i]);
    }
    usage_error("%s takes one of %s, not \"%s\"", what, list, value);
}

uint64_t parse_count(const char *what, const char *value, uint64_t least) {
    char *end;
    errno = 0;
    uint64_t count = strtoull(value, &end, 10);
    if (value[0] < '0' || value[0] > '9' || *end || errno || count < least) {
        usage_error("%s takes a whole number of %" PRIu64 " or more, not \"%s\"", what, least,
                    value);
    }
    return count;
}

size_t option_choice(void) {
    return parse_choice(latest.spelling, optarg, latest.choices);
}

uint64_t option_count(uint64_t least) {
    return parse_count(latest.spelling, optarg, least);
}

double option_fraction(void) {
    char *end;
    double number = strtod(optarg, &end);
    if (end == optarg || *end || !isfinite(number) || number < 0) {
        usage_error("%s takes a number of 0 or more, not \"%s\"", latest.spelling, optarg);
    }
    return number;
}

char *option_name(void) {
    if (!optarg[0]) {
        usage_error("%s takes a name", latest.spelling);
    }
    return optarg;
}
