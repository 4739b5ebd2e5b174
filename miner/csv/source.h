/* The bytes of a file or pipe as UTF-8, with lines that end in LF or CRLF. */
#ifndef OPSCOPE_MINER_CSV_SOURCE_H
#define OPSCOPE_MINER_CSV_SOURCE_H

#include "core/base/error.h"
#include "core/base/text.h"

#include <stddef.h>

enum { SOURCE_LEAST_ROOM = 16 };

typedef struct Source Source;

/* Takes the place of all that follows a file's first `at` bytes. */
typedef struct {
    uint64_t at;
    Span bytes; /* borrowed */
} FileTail;

/* Opens a file, or standard input for "-". NULL, with a message that names the file, where it
 * cannot be read or is not text. */
Source *source_open(const char *path, const FileTail *tail, Error *error);
void source_close(Source *source);

/* The file's name as messages give it. */
const char *source_name(const Source *source);

/* Reads up to `room` bytes, which is at least SOURCE_LEAST_ROOM. `got` is 0 only at the end. The
 * caller adds file and line to an error. */
bool source_read(Source *source, char *out, size_t room, size_t *got, Error *error);

#endif
