/* A command's error messages and output. */
#ifndef OPSCOPE_MINER_BASE_PRINTING_H
#define OPSCOPE_MINER_BASE_PRINTING_H

#include "core/base/error.h"
#include "core/base/text.h"

#include <stdio.h>

/* For bad usage and unreadable input. */
enum { EXIT_TROUBLE = 2 };

/* Prints "COMMAND: message" on standard error, with control characters escaped. */
void print_message(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_error(const Error *error);

/* Writes the text and frees it. */
void write_text(Text *text, FILE *out);

#endif
