/* The lines whose calls the cache answered. */
#ifndef OPSCOPE_MINER_REPORT_SERVED_H
#define OPSCOPE_MINER_REPORT_SERVED_H

#include "miner/base/terminal.h"
#include "miner/findings/findings.h"

/* Prints nothing where there are none. */
void print_served(Terminal *terminal, const Findings *findings);

#endif
