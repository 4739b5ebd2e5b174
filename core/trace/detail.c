#include "core/trace/detail.h"

#include "core/content/fingerprint.h"

#include <stdlib.h>

static const char NO_VALUE[1];
static const Span ABSENT = {NO_VALUE, 0};

static void add_key(Text *detail, const char *key) {
    text_add(detail, detail->length > 0 ? " " : "");
    text_add(detail, key);
    text_add(detail, "=");
}

/* Of the start that needs no escapes. */
static size_t plain_length(const char *value) {
    size_t limit = strcspn(value, " ,;\"%");
    size_t length = 0;
    for (size_t step; length < limit && (step = printable_length(value + length)) > 0;) {
        length += step;
    }
    return length;
}

void detail_add(Text *detail, const char *key, const char *value) {
    add_key(detail, key);
    while (*value) {
        size_t length = plain_length(value);
        if (length > 0) {
            text_append(detail, (Span){value, length});
            value += length;
        } else {
            const char *digits = "0123456789ABCDEF";
            unsigned char byte = (unsigned char)*value++;
            text_append(detail, (Span){(char[]){'%', digits[byte >> 4], digits[byte & 15]}, 3});
        }
    }
}

void detail_add_number(Text *detail, const char *key, uint64_t value) {
    add_key(detail, key);
    text_add(detail, digits_of(value).text);
}

Span take_until(Span *rest, char separator) {
    const char *found = rest->length > 0 ? memchr(rest->data, separator, rest->length) : NULL;
    Span taken = {rest->data, found ? (size_t)(found - rest->data) : rest->length};
    *rest = found ? (Span){found + 1, rest->length - taken.length - 1} : (Span){"", 0};
    return taken;
}

bool detail_next(Span *rest, Span *key, Span *value) {
    if (rest->length == 0) {
        return false;
    }
    *value = take_until(rest, ' ');
    *key = take_until(value, '=');
    return true;
}

/* -1 for any other character. */
static int hex_digit_value(char digit) {
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

void detail_decode(Span encoded, Text *value) {
    text_truncate(value, 0);
    for (size_t i = 0; i < encoded.length; i++) {
        char byte = encoded.data[i];
        if (byte == '%' && i + 2 < encoded.length) {
            int high = hex_digit_value(encoded.data[i + 1]);
            int low = hex_digit_value(encoded.data[i + 2]);
            if (high >= 0 && low >= 0 && high + low > 0) {
                byte = (char)(high * 16 + low);
                i += 2;
            }
        }
        text_append(value, (Span){&byte, 1});
    }
}

Span detail_value(Span detail, const char *key) {
    for (Span found, encoded; detail_next(&detail, &found, &encoded);) {
        if (span_is(found, key)) {
            return encoded;
        }
    }
    return ABSENT;
}

bool detail_has(Span detail, const char *key) {
    return detail_value(detail, key).data != ABSENT.data;
}

uint64_t detail_integer(Span detail, const char *key, int base) {
    Span value = detail_value(detail, key);
    char digits[sizeof(Digits)] = "";
    memcpy(digits, value.data, value.length < sizeof digits ? value.length : 0);
    return strtoull(digits, NULL, base);
}

uint64_t detail_digest(Span detail, const char *key) {
    return detail_has(detail, key) ? fingerprint_bytes(0, detail_value(detail, key)) : 0;
}
