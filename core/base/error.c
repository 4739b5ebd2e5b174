#include "core/base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fail(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_at(Error *error, const char *file, uint64_t line) {
    Error cause = *error;
    if (line == 0) {
        return fail(error, "%s: %s", file, cause.message);
    }
    return fail(error, "%s:%" PRIu64 ": %s", file, line, cause.message);
}

/* From glibc 2.32 on. */
extern const char *describe_error(int number) __asm__("strerrordesc_np") __attribute__((weak));

const char *cause_of(int error_number) {
    const char *cause = describe_error ? describe_error(error_number) : strerror(error_number);
    return cause ? cause : "unknown error";
}
