#include "core/cache/options.h"

#include <string.h>

bool is_switched_on(const char *value) {
    return value[0] && strcmp(value, "0") != 0;
}

bool turns_cache_on(const char *value) {
    return is_switched_on(value) && strcmp(value, "off") != 0;
}

bool names_folder(const char *value) {
    return turns_cache_on(value) && strcmp(value, "memory") != 0 && strcmp(value, "1") != 0;
}

static char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Not strtod, which follows the host's locale and raises its floating-point flags. */
bool parse_size(const char *text, uint64_t *bytes) {
    enum { MOST_DIGITS = 19 };
    static const char units[] = "kmgt";
    __uint128_t number = 0;
    uint64_t divisor = 1;
    int digits = 0;
    for (bool in_fraction = false; digits <= MOST_DIGITS; text++) {
        if (*text >= '0' && *text <= '9') {
            number = number * 10 + (unsigned)(*text - '0');
            divisor *= in_fraction ? 10 : 1;
            digits++;
        } else if (*text == '.' && !in_fraction) {
            in_fraction = true;
        } else {
            break;
        }
    }
    text += strspn(text, " ");
    const char *unit = *text ? strchr(units, lower(*text)) : NULL;
    if (unit) {
        number <<= 10 * (unit - units + 1);
        text += lower(text[1]) == 'i' ? 2 : 1;
    }
    text += lower(*text) == 'b';
    number /= divisor;
    *bytes = (uint64_t)number;
    return !*text && digits <= MOST_DIGITS && number > 0 && number <= INT64_MAX;
}
