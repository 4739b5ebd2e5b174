#include "core/base/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static bool reserve(Text *text, size_t extra) {
    size_t needed = text->length + extra + 1;
    if (!text->failed && needed > text->capacity) {
        size_t capacity = 2 * needed + 56; /* so that a short text grows once */
        char *larger = realloc(text->data, capacity);
        if (larger) {
            text->data = larger;
            text->capacity = capacity;
        } else {
            text->failed = true;
        }
    }
    return !text->failed;
}

void text_append(Text *text, Span span) {
    if (span.length > 0 && reserve(text, span.length)) {
        memcpy(text->data + text->length, span.data, span.length);
        text->length += span.length;
        text->data[text->length] = '\0';
    }
}

void text_add(Text *text, const char *string) {
    text_append(text, span_of(string));
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length > 0 && reserve(text, (size_t)length)) {
        va_start(arguments, format);
        (void)vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
        va_end(arguments);
        text->length += (size_t)length;
    }
}

void text_add_real(Text *text, double value, int significant_digits) {
    char digits[64];
    (void)snprintf(digits, sizeof digits, "%.*g", significant_digits, value);
    size_t whole = strspn(digits, "+-0123456789einfa");
    text_append(text, (Span){digits, whole});
    if (digits[whole]) {
        /* A locale's separator can be several bytes long. */
        text_add(text, ".");
        text_add(text, digits + whole + strcspn(digits + whole, "0123456789"));
    }
}

size_t printable_length(const char *string) {
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80) {
        return bytes[0] >= 0x20 && bytes[0] != 0x7f;
    }
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) {
        return 0;
    }
    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    /* Below these lie the C1 controls and the overlong encodings. */
    static const uint32_t smallest[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    /* These break the line, or reorder the text that follows. */
    bool controls_layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code >= smallest[length] && code <= 0x10ffff && !surrogate && !controls_layout ? length
                                                                                          : 0;
}

void text_add_printable(Text *text, const char *string) {
    while (*string) {
        size_t length = printable_length(string);
        if (length > 0) {
            text_append(text, (Span){string, length});
            string += length;
        } else {
            text_format(text, "\\x%02x", (unsigned char)*string++);
        }
    }
}

void text_truncate(Text *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->data[length] = '\0';
    }
}

void text_free(Text *text) {
    free(text->data);
    *text = (Text){0};
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

Digits digits_of(uint64_t number) {
    Digits digits = {{0}};
    size_t length = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) {
        length++;
    }
    for (; length > 0; number /= 10) {
        digits.text[--length] = (char)('0' + number % 10);
    }
    return digits;
}
