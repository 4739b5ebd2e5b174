#include "miner/base/total.h"

#include "core/trace/trace.h"

#include <math.h>

enum {
    NARROW_DIGITS = 19,
    TOTAL_DIGITS = 30,
    ROUNDED_DIGITS = 37, /* of 2^120, where total_of stops */
};

TotalDigits total_digits(Total total) {
    TotalDigits digits = {{0}};
    size_t length = 1;
    for (Total rest = total; rest >= 10; rest /= 10) {
        length++;
    }
    for (; length > 0; total /= 10) {
        digits.text[--length] = (char)('0' + (int)(total % 10));
    }
    return digits;
}

Total total_of(double value) {
    return value > 0 ? (Total)round(fmin(value, 0x1p120)) : 0;
}

static bool parse_wide(Span cell, const char *column, size_t most_digits, Total *total,
                       Error *error) {
    size_t digits = 0;
    *total = 0;
    for (; digits < cell.length && digits < most_digits && cell.data[digits] >= '0' &&
           cell.data[digits] <= '9';
         digits++) {
        *total = *total * 10 + (Total)(cell.data[digits] - '0');
    }
    if (digits == cell.length && digits > NARROW_DIGITS) {
        return true;
    }
    uint64_t narrow = 0;
    bool parsed = trace_parse_number(cell, column, &narrow, error);
    *total = narrow;
    return parsed;
}

bool parse_total(Span cell, const char *column, Total *total, Error *error) {
    return parse_wide(cell, column, TOTAL_DIGITS, total, error);
}

bool parse_rounded(Span cell, const char *column, double *value, Error *error) {
    Total total;
    bool parsed = parse_wide(cell, column, ROUNDED_DIGITS, &total, error);
    *value = (double)total;
    return parsed;
}
