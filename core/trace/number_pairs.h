/* A struct of 64-bit numbers as the pairs of a `detail` cell. A number that is 0 has no pair. */
#ifndef OPSCOPE_CORE_TRACE_NUMBER_PAIRS_H
#define OPSCOPE_CORE_TRACE_NUMBER_PAIRS_H

#include "core/base/error.h"
#include "core/base/text.h"

/* One without a key ends a table. */
typedef struct {
    const char *key;
    size_t offset;
    uint64_t most; /* a larger value is a later version's, and is ignored */
} NumberKey;

/* Safe in a signal handler where the text has room. */
void numbers_encode(const NumberKey *keys, const void *numbers, Text *detail);

/* Leaves the numbers that have no pair as they are. */
bool numbers_decode(const NumberKey *keys, Span detail, void *numbers, Error *error);

#endif
