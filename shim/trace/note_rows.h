/* Rows that say something about a process. Each distinct one is written once. */
#ifndef OPSCOPE_SHIM_TRACE_NOTE_ROWS_H
#define OPSCOPE_SHIM_TRACE_NOTE_ROWS_H

#include "shim/trace/output.h"

/* A sentence for the reports. */
void note_remark(Output *output, const char *sentence);

/* True the first time that a process asks with this key. */
bool is_first_note(Output *output, uint64_t key);

#endif
