/* A line on standard error that says how far a command has come. It appears only on a terminal, and
 * only once the command has been at work for a second. */
#ifndef OPSCOPE_MINER_BASE_PROGRESS_H
#define OPSCOPE_MINER_BASE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Cheap enough to call for every block. `total` is 0 where the size is unknown. */
void progress_of_reading(const char *name, uint64_t bytes, uint64_t total);

/* Before each of a program's runs, counted from 1. It also tells the time left. The line gets
 * its newline at once where the run will write to the terminal. */
void progress_of_runs(uint64_t run, uint64_t total, const char *kind, bool shares_terminal);

void progress_erase(void);

#endif
