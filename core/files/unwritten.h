/* The rows that a trace lacks and that live files or a loss mark can give. */
#ifndef OPSCOPE_CORE_FILES_UNWRITTEN_H
#define OPSCOPE_CORE_FILES_UNWRITTEN_H

#include "core/base/text.h"

#include <sys/types.h>

/* For a reader, who is to take the trace's first `*length` bytes and then these rows. Changes no
 * file. Leaves `*length` as it is where the trace is to be read to its end. */
void find_unwritten_rows(const char *path, off_t *length, Text *rows);

typedef ssize_t WriteFunction(int descriptor, const void *bytes, size_t count);

/* Appends the rows of processes that have died, and removes what held them. The descriptor is the
 * trace's, open for reading and appending. */
void rescue_unwritten_rows(const char *path, int descriptor, WriteFunction *write_bytes);

#endif
