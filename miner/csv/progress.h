/* A line on standard error that says how far reading has come. It appears only on a terminal, and
 * only once the command has been reading for a second. */
#ifndef OPSCOPE_MINER_CSV_PROGRESS_H
#define OPSCOPE_MINER_CSV_PROGRESS_H

#include <stdint.h>

/* Cheap enough to call for every block. `total` is 0 where the size is unknown. */
void progress_show(const char *name, uint64_t bytes, uint64_t total);

void progress_erase(void);

#endif
