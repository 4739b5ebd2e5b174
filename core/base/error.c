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

const char *cause_of(int error_number) {
#if __GLIBC_PREREQ(2, 32)
    const char *cause = strerrordesc_np(error_number);
    return cause ? cause : "unknown error";
#else
    return strerror(error_number);
#endif
}
