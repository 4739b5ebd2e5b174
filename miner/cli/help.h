/* A command's --help, from which its man page is made too. */
#ifndef OPSCOPE_MINER_CLI_HELP_H
#define OPSCOPE_MINER_CLI_HELP_H

#include "miner/cli/command.h"

enum { OPTION_HELP = 'h', OPTION_VERSION = 0x7fff };

/* Those that every command has. */
extern const Option COMMON_OPTIONS[];

void print_help(const Command *command);

#endif
