#include "miner/base/sentences.h"

#include <stdio.h>
#include <stdlib.h>

char *printable_copy(const char *string) {
    Text printable = {0};
    text_add_printable(&printable, string);
    return text_release(&printable);
}

char *format_printable(const char *format, va_list arguments) {
    char *raw = NULL;
    if (vasprintf(&raw, format, arguments) < 0) {
        exit_without_memory();
    }
    char *printable = printable_copy(raw);
    free(raw);
    return printable;
}

void add_note(StringSet *notes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    string_set_take(notes, format_printable(format, arguments));
    va_end(arguments);
}
