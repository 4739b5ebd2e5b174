/* A command's error messages and output files. */
#ifndef OPSCOPE_MINER_BASE_OUTPUT_H
#define OPSCOPE_MINER_BASE_OUTPUT_H

#include "core/base/error.h"
#include "core/base/text.h"

#include <stdio.h>

/* For bad usage and unreadable input. */
enum { EXIT_TROUBLE = 2 };

/* Prints "COMMAND: message" on standard error, with control characters escaped. */
void print_error(const Error *error);

/* Standard output for NULL or "-". Refuses to overwrite one of the inputs. NULL on failure. */
FILE *open_output(const char *path, char *const *inputs, size_t input_count, Error *error);

/* Closes the stream, and reports any write that failed. */
bool close_output(FILE *out, const char *path, Error *error);

/* Writes the text and frees it. */
void write_text(Text *text, FILE *out);

#endif
