#include "shim/host/message.h"

#include "shim/host/harmless_write.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct stat first_stderr;

void message_start(void) {
    static bool started;
    if (!started) {
        started = true;
        fstat(STDERR_FILENO, &first_stderr);
    }
}

static bool stderr_is_unchanged(void) {
    struct stat now;
    return fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first_stderr.st_dev &&
           now.st_ino == first_stderr.st_ino;
}

void message(const char *first, ...) {
    char line[2048] = "opscope: ";
    size_t length = strlen(line);
    va_list parts;
    va_start(parts, first);
    for (const char *part = first; part; part = va_arg(parts, const char *)) {
        for (; *part && length < sizeof line - 1; part++) {
            line[length++] = (char)((unsigned char)*part < ' ' ? '?' : *part);
        }
    }
    va_end(parts);
    line[length++] = '\n';
    if (stderr_is_unchanged()) {
        write_harmlessly(STDERR_FILENO, line, length);
    }
}
