/* Formatted text for people. Control characters in the arguments become escapes such as \x1b. */
#ifndef OPSCOPE_MINER_BASE_SENTENCES_H
#define OPSCOPE_MINER_BASE_SENTENCES_H

#include "miner/base/memory.h"

#include <stdarg.h>

#define FORMATS(position) __attribute__((format(printf, position, (position) + 1)))

/* The caller frees both. */
char *printable_copy(const char *string);
char *format_printable(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

void add_note(StringSet *notes, const char *format, ...) FORMATS(2);

#endif
