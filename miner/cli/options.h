/* Reading a command's options, and its usage errors. */
#ifndef OPSCOPE_MINER_CLI_OPTIONS_H
#define OPSCOPE_MINER_CLI_OPTIONS_H

#include "miner/base/printing.h"
#include "miner/cli/command.h"

#include <getopt.h>

_Noreturn void exit_with_hint(void);
#define usage_error(...) (print_message(__VA_ARGS__), exit_with_hint())

/* An option's code, with its value in optarg; or -1, with the first operand at optind. Serves
 * --help and --version, and exits on a bad option or a value that is none of its choices. */
int next_option(int argc, char **argv, const Command *command);

/* These exit with a usage error that names what was being read. */
size_t parse_choice(const char *what, const char *value, const char *const *choices);
uint64_t parse_count(const char *what, const char *value, uint64_t least);

/* Likewise, for the option that came last. */
size_t option_choice(void);
uint64_t option_count(uint64_t least);
double option_fraction(void); /* finite and not negative */
char *option_name(void);      /* any but the empty one */

#endif
