/* What the commands share: messages, option values and output files. */
#ifndef OPSCOPE_MINER_CLI_COMMAND_H
#define OPSCOPE_MINER_CLI_COMMAND_H

#include "core/base/error.h"

#include <getopt.h>
#include <stdio.h>

/* For bad usage and unreadable input. */
enum { EXIT_TROUBLE = 2 };

/* Prints "COMMAND: message" on standard error, with control characters escaped. */
void print_error(const Error *error);

_Noreturn void usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* getopt_long that also serves --help and --version, and exits on a bad option. Start `letters`
 * with "+" to stop at the first operand. */
int next_option(int argc, char **argv, const char *letters, const struct option *options,
                const char *help);

/* These exit with a usage error that names the option. */
uint64_t parse_count(const char *option, const char *value, uint64_t least);
double parse_fraction(const char *option, const char *value); /* finite and not negative */
size_t parse_choice(const char *option, const char *value, const char *const *choices);

/* Standard output for NULL or "-". Refuses to overwrite one of the inputs. NULL on failure. */
FILE *open_output(const char *path, char *const *inputs, size_t input_count, Error *error);

/* Closes it, and reports any write that failed. */
bool close_output(FILE *out, const char *path, Error *error);

#endif
