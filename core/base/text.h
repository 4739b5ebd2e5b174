/* Borrowed and growing strings. Nothing here depends on the locale. */
#ifndef OPSCOPE_CORE_BASE_TEXT_H
#define OPSCOPE_CORE_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Borrowed bytes, with no terminator. */
typedef struct {
    const char *data;
    size_t length;
} Span;

static inline Span span_of(const char *string) {
    return (Span){string, strlen(string)};
}

static inline bool spans_equal(Span a, Span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool span_is(Span span, const char *string) {
    return spans_equal(span, span_of(string));
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Without the spaces and tabs around it. */
static inline Span trimmed(Span span) {
    while (span.length > 0 && (span.data[0] == ' ' || span.data[0] == '\t')) {
        span = (Span){span.data + 1, span.length - 1};
    }
    while (span.length > 0 &&
           (span.data[span.length - 1] == ' ' || span.data[span.length - 1] == '\t')) {
        span.length--;
    }
    return span;
}

/* A zeroed Text is empty. When memory runs out `failed` is set and appends do nothing, so a
 * caller checks once, at the end. */
typedef struct {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
} Text;

/* Always terminated, never NULL, valid until the next change. */
static inline const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

static inline Span text_span(const Text *text) {
    return (Span){text_string(text), text->length};
}

void text_append(Text *text, Span span);
void text_add(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* With a decimal point, whatever locale the host has set. */
void text_add_real(Text *text, double value, int significant_digits);

/* Control characters and bytes that are not UTF-8 become escapes such as \x1b. */
void text_add_printable(Text *text, const char *string);

void text_truncate(Text *text, size_t length);
void text_free(Text *text);

/* The length of the printable UTF-8 character at the start of a terminated string; 0 for a
 * control character or an invalid sequence. */
size_t printable_length(const char *string);

typedef struct {
    char text[24];
} Digits;

/* printf is not safe in a signal handler. */
Digits digits_of(uint64_t number);

/* What follows the last slash. */
const char *base_name(const char *path);

#endif
