/* Reading any kind of input into a mining. */
#ifndef OPSCOPE_MINER_FILES_LOAD_H
#define OPSCOPE_MINER_FILES_LOAD_H

#include "miner/analysis/pass/mining.h"

/* Adds one file, or standard input for "-". A file that is cut short is no error: it adds a gap. */
bool load_input(const char *path, Mining *mining, Error *error);

#endif
