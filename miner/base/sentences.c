#include "miner/base/sentences.h"

#include <stdio.h>
#include <stdlib.h>

char *format_printable(const char *format, va_list arguments) {
    char *raw = NULL;
    if (vasprintf(&raw, format, arguments) < 0) {
        exit_without_memory();
    }
    Text printable = {0};
    text_add_printable(&printable, raw);
    free(raw);
    return text_release(&printable);
}

void add_note(StringSet *notes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *note = format_printable(format, arguments);
    va_end(arguments);
    string_set_add(notes, note);
    free(note);
}
