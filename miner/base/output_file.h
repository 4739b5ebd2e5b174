/* Writing a file so that a failure leaves the earlier one as it was. */
#ifndef OPSCOPE_MINER_BASE_OUTPUT_FILE_H
#define OPSCOPE_MINER_BASE_OUTPUT_FILE_H

#include "core/base/error.h"

#include <stdio.h>

/* A zeroed one is closed. */
typedef struct {
    FILE *stream;
    const char *path; /* borrowed */
    char *target;     /* the file to replace; NULL where the stream goes straight to the path */
    char *draft;      /* the stream's file beside the target; NULL where it has no name */
} OutputFile;

/* False for NULL, "-", a device, a pipe and the name of a descriptor. */
bool names_plain_file(const char *path);

/* Standard output for NULL or "-". */
bool output_file_open(OutputFile *file, const char *path, Error *error);

/* Reports any write that has failed. */
bool output_file_flush(OutputFile *file, Error *error);

/* Flushes it, and puts it in the earlier file's place. */
bool output_file_commit(OutputFile *file, Error *error);

/* Discards what was not committed. */
void output_file_close(OutputFile *file);

#endif
