/* The rows that a trace lacks and that live files or a loss mark can give. */
#ifndef OPSCOPE_CORE_FILES_UNWRITTEN_H
#define OPSCOPE_CORE_FILES_UNWRITTEN_H

#include "core/files/trace_file.h"

/* For a reader, who is to take the trace's first `*length` bytes and then these rows. Changes no
 * file. Leaves `*length` as it is where the trace is to be read to its end. */
void find_unwritten_rows(const char *path, off_t *length, Text *rows);

/* Appends the rows of processes that have died, and removes what held them. The descriptor is the
 * trace's; nothing happens unless it is open for appending. */
void rescue_unwritten_rows(const char *path, int descriptor, WriteFunction *write_bytes);

#endif
