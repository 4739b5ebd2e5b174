/* Rows on what a process runs on: its libraries, and the machine. Each is written once. The caller
 * is on a slow path. */
#ifndef OPSCOPE_SHIM_RECORD_SURROUNDINGS_H
#define OPSCOPE_SHIM_RECORD_SURROUNDINGS_H

#include "shim/blas/spellings.h"
#include "shim/trace/output.h"

/* The library that has this function. Returns the id of its row, or 0 where it has none. */
uint64_t note_library(Output *output, Spelling spelling, const void *function);

#endif
