/* The trace's `detail` column: `key=value` pairs with spaces between. In a value, spaces, commas,
 * semicolons, quotes, percent signs, control characters and stray bytes are written %XX. */
#ifndef OPSCOPE_CORE_TRACE_DETAIL_H
#define OPSCOPE_CORE_TRACE_DETAIL_H

#include "core/base/text.h"

#include <stdint.h>

/* Safe in a signal handler where the text has room: at most three bytes for each of the value. */
void detail_add(Text *detail, const char *key, const char *value);
void detail_add_number(Text *detail, const char *key, uint64_t value);

/* Returns what lies before the separator and leaves what follows it. */
Span take_until(Span *rest, char separator);

/* The first value of a key, still encoded. Empty where there is none. */
Span detail_value(Span detail, const char *key);
bool detail_has(Span detail, const char *key);

/* For a value that may as well be absent where it is no number: both give 0. */
uint64_t detail_integer(Span detail, const char *key, int base);

/* Equal for equal values, and 0 for none. */
uint64_t detail_digest(Span detail, const char *key);

/* Takes the next pair off the front of `rest`, the value still encoded. False at the end. */
bool detail_next(Span *rest, Span *key, Span *value);

/* Replaces the contents of `value` with the decoded text. */
void detail_decode(Span encoded, Text *value);

#endif
