#include "miner/cli/command.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void exit_with_hint(void) {
    (void)fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
    exit(EXIT_TROUBLE);
}

int next_option(int argc, char **argv, const char *letters, const struct option *options,
                const char *help) {
    enum { MOST_OPTIONS = 32, VERSION = 0x7fff };
    struct option all[MOST_OPTIONS] = {{"help", no_argument, NULL, 'h'},
                                       {"version", no_argument, NULL, VERSION}};
    for (size_t i = 0; options[i].name && i + 3 < MOST_OPTIONS; i++) {
        all[i + 2] = options[i];
    }
    char all_letters[2 * MOST_OPTIONS];
    (void)snprintf(all_letters, sizeof all_letters, "%sh", letters);
    argv[0] = program_invocation_short_name; /* getopt starts its messages with it */
    int option = getopt_long(argc, argv, all_letters, all, NULL);
    if (option == 'h') {
        (void)fputs(help, stdout);
        exit(EXIT_SUCCESS);
    }
    if (option == VERSION) {
        printf("%s %s\n", program_invocation_short_name, OPSCOPE_VERSION);
        exit(EXIT_SUCCESS);
    }
    if (option == '?') {
        exit_with_hint();
    }
    return option;
}

uint64_t parse_count(const char *option, const char *value, uint64_t least) {
    char *end;
    errno = 0;
    uint64_t count = strtoull(value, &end, 10);
    if (value[0] < '0' || value[0] > '9' || *end || errno || count < least) {
        usage_error("%s takes a whole number of %" PRIu64 " or more, not \"%s\"", option, least,
                    value);
    }
    return count;
}

double parse_fraction(const char *option, const char *value) {
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end || !isfinite(number) || number < 0) {
        usage_error("%s takes a number of 0 or more, not \"%s\"", option, value);
    }
    return number;
}

size_t parse_choice(const char *option, const char *value, const char *const *choices) {
    for (size_t i = 0; choices[i]; i++) {
        if (strcmp(choices[i], value) == 0) {
            return i;
        }
    }
    char list[256] = "";
    for (size_t i = 0; choices[i]; i++) {
        size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", choices[i]);
    }
    usage_error("%s takes one of %s, not \"%s\"", option, list, value);
}
