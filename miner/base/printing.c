#include "miner/base/printing.h"

#include "miner/base/sentences.h"

#include <errno.h>
#include <stdlib.h>

void print_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = format_printable(format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    free(message);
}

void print_error(const Error *error) {
    print_message("%s", error->message);
}

void write_text(Text *text, FILE *out) {
    char *string = text_release(text);
    (void)fputs(string, out);
    free(string);
}
