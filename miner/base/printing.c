#include "miner/base/printing.h"

#include "miner/base/memory.h"

#include <errno.h>
#include <stdlib.h>

void print_error(const Error *error) {
    Text message = {0};
    text_add_printable(&message, error->message);
    (void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, text_string(&message));
    text_free(&message);
}

void write_text(Text *text, FILE *out) {
    char *string = text_release(text);
    (void)fputs(string, out);
    free(string);
}
