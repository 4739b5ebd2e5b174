/* Options of stock libraries that remove a kind of waste. */
#ifndef OPSCOPE_MINER_FINDINGS_SWITCHES_H
#define OPSCOPE_MINER_FINDINGS_SWITCHES_H

#include "miner/findings/findings.h"

/* The one for this waste on this path, or NULL. */
const LibrarySwitch *library_switch(const Stack *stack, const char *line, KindId kind);

#endif
