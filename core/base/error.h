/* The one way to fail: return false and leave a message that names file, line and cause. */
#ifndef OPSCOPE_CORE_BASE_ERROR_H
#define OPSCOPE_CORE_BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char message[2048];
} Error;

/* Sets the message. Always false, so that a caller can `return fail(...)`. */
bool fail(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts "FILE:LINE: " before the message, or "FILE: " for line 0. Always false. */
bool fail_at(Error *error, const char *file, uint64_t line);

/* strerror without translation, which allocates and is not safe in a signal handler. */
const char *cause_of(int error_number);

#endif
