/* The commands' options and usage errors. */
#ifndef OPSCOPE_MINER_CLI_COMMAND_H
#define OPSCOPE_MINER_CLI_COMMAND_H

#include "miner/base/printing.h"

#include <getopt.h>

_Noreturn void exit_with_hint(void);
#define usage_error(...) (print_message(__VA_ARGS__), exit_with_hint())

/* getopt_long that also serves --help and --version, and exits on a bad option. Start `letters`
 * with "+" to stop at the first operand. */
int next_option(int argc, char **argv, const char *letters, const struct option *options,
                const char *help);

/* These exit with a usage error that names the option. */
uint64_t parse_count(const char *option, const char *value, uint64_t least);
double parse_fraction(const char *option, const char *value); /* finite and not negative */
size_t parse_choice(const char *option, const char *value, const char *const *choices);

#endif
