/* Completion for bash, from the commands' tables of options. */
#ifndef OPSCOPE_MINER_CLI_COMPLETION_H
#define OPSCOPE_MINER_CLI_COMPLETION_H

#include "miner/cli/command.h"

/* A script to source. It also serves each subcommand under its own name, such as opscope-mine. */
void print_completion(const Command *top);

#endif
