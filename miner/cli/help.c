#include "miner/cli/help.h"

#include "miner/base/memory.h"
#include "miner/base/total.h"
#include "miner/document/terminal.h"

#include <errno.h>
#include <stdlib.h>

enum { INDENT = 2, GAP = 2 };

const Option COMMON_OPTIONS[] = {
    {"help", OPTION_HELP, .help = "show this help"},
    {"version", OPTION_VERSION, .help = "show the version"},
    {0},
};

/* "-o, --output FILE". The caller frees it. */
static char *synopsis_of(const Option *option) {
    Text text = {0};
    if (option->code < FIRST_LONG_CODE) {
        text_format(&text, "-%c, ", option->code);
    }
    text_format(&text, "--%s%s%s", option->name, option->value ? " " : "",
                option->value ? option->value : "");
    return text_release(&text);
}

static size_t widest_synopsis(const Option *option) {
    size_t widest = 0;
    for (; option->help; option++) {
        char *synopsis = option->name ? synopsis_of(option) : NULL;
        widest = larger(widest, synopsis ? strlen(synopsis) : 0);
        free(synopsis);
    }
    return widest;
}

static void print_line(Terminal *terminal, const char *text) {
    terminal_print(terminal, STYLE_PLAIN, text);
    terminal_newline(terminal);
}

static void print_entry(Terminal *terminal, const char *term, size_t width, const char *meaning) {
    terminal_indent(terminal, INDENT);
    terminal_print(terminal, STYLE_PLAIN, term);
    terminal_indent(terminal, INDENT + width + GAP);
    print_line(terminal, meaning);
}

static void print_options(Terminal *terminal, const Option *option, size_t width) {
    for (; option->help; option++) {
        if (option->name) {
            char *synopsis = synopsis_of(option);
            print_entry(terminal, synopsis, width, option->help);
            free(synopsis);
        } else {
            terminal_newline(terminal);
            print_line(terminal, option->help);
        }
    }
}

void print_help(const Command *command) {
    Terminal terminal = {.out = stdout};
    size_t width = larger(widest_synopsis(command->options), widest_synopsis(COMMON_OPTIONS));
    for (size_t i = 0; command->usages[i]; i++) {
        printf("%s %s %s\n", i == 0 ? "Usage:" : "      ", program_invocation_short_name,
               command->usages[i]);
    }
    print_line(&terminal, command->about);
    if (command->options->name) {
        terminal_newline(&terminal);
    }
    print_options(&terminal, command->options, width);
    print_options(&terminal, COMMON_OPTIONS, width);
    if (command->subcommands) {
        printf("\nCommands:\n");
        for (size_t i = 0; i < command->subcommands->count; i++) {
            const Command *subcommand = command->subcommands->items[i];
            print_entry(&terminal, subcommand->name, width, subcommand->summary);
        }
    }
    terminal_newline(&terminal);
    print_line(&terminal, command->ending);
}
