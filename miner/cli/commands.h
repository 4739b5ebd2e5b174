/* The commands. main.c makes a program of one, and opscope.c lists those that it starts by name. */
#ifndef OPSCOPE_MINER_CLI_COMMANDS_H
#define OPSCOPE_MINER_CLI_COMMANDS_H

#include "miner/cli/options.h"

extern const Command opscope_command, record_command, mine_command, diff_command, check_command,
    run_command, doctor_command, tune_command, cache_command;

#endif
