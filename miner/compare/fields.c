#include "miner/compare/fields.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <strings.h>

enum { LONGEST_NUMBER = 64, LONGEST_DATE = 32 };

#define MONTH                                                                                      \
    "(Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|Sep(tember)?|"            \
    "Oct(ober)?|Nov(ember)?|Dec(ember)?)"
#define WEEKDAY "((Mon|Fri|Sun)(day)?|Tue(sday)?|Wed(nesday)?|Thu(rsday)?|Sat(urday)?)"

static const char DATE[] = "^([0-9]{4}[-/][0-9]{2}[-/][0-9]{2}|"
                           "[0-9]{1,2}([-/.])[0-9]{1,2}[-/.][0-9]{2,4}|"
                           "([0-9]{1,2}[ -]?" MONTH "|" MONTH " +[0-9]{1,2})(,?[ -]?[0-9]{4})?|"
                           "(" WEEKDAY "|AM|PM)\\b)";

static int at(Span span, size_t index) {
    return index < span.length ? (unsigned char)span.data[index] : '\0';
}

static Span after(Span span, size_t count) {
    return (Span){span.data + count, span.length - count};
}

static size_t skip(Span span, size_t index, int (*belongs)(int)) {
    while (index < span.length && belongs(at(span, index))) {
        index++;
    }
    return index;
}

static int is_letter(int byte) {
    return isalpha(byte) || byte >= 0x80;
}

double seconds_per_unit(Span word) {
    static const struct {
        double seconds;
        const char *names[7];
    } UNITS[] = {
        {1e-9, {"ns", "nsec", "nanoseconds"}},
        {1e-6, {"us", "µs", "μs", "usec", "microseconds"}},
        {1e-3, {"ms", "msec", "msecs", "milliseconds"}},
        {1, {"s", "sec", "secs", "second", "seconds"}},
        {60, {"min", "mins", "minute", "minutes"}},
        {3600, {"h", "hour", "hours"}},
    };
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++) {
        for (const char *const *name = UNITS[i].names; *name; name++) {
            if (strlen(*name) == word.length && strncasecmp(*name, word.data, word.length) == 0) {
                return UNITS[i].seconds;
            }
        }
    }
    return 0;
}

/* As C or Fortran prints it. Its length is 0 where there is none. */
static Field number_at(Span line) {
    size_t start = at(line, 0) == '-' || at(line, 0) == '+';
    size_t whole = skip(line, start, isdigit);
    size_t end = at(line, whole) == '.' ? skip(line, whole + 1, isdigit) : whole;
    if (end - start <= (end > whole)) {
        return (Field){0};
    }
    size_t mantissa = end;
    size_t power = end + 1 + (at(line, end + 1) == '-' || at(line, end + 1) == '+');
    if (at(line, end) && strchr("eEdD", at(line, end)) && isdigit(at(line, power))) {
        end = skip(line, power, isdigit);
    }
    char digits[LONGEST_NUMBER + 1] = "";
    if (end > LONGEST_NUMBER) {
        return (Field){FIELD_WORD, {line.data, end}, 0};
    }
    memcpy(digits, line.data, end);
    digits[mantissa] = end > mantissa ? 'e' : '\0';
    return (Field){FIELD_NUMBER, {line.data, end}, strtod(digits, NULL)};
}

/* An "m" alone is metres, unless seconds follow it. */
static Field duration_at(Span line) {
    Field duration = {0};
    double seconds = 0;
    double last_unit = 2 * 3600;
    for (size_t end = 0;;) {
        size_t start = skip(line, end, isblank);
        Field number = number_at(after(line, start));
        start = skip(line, start + number.text.length, isblank);
        end = skip(line, start, is_letter);
        Span word = {line.data + start, end - start};
        double unit = span_is(word, "m") ? 60 : seconds_per_unit(word);
        if (number.kind != FIELD_NUMBER || unit == 0 || unit >= last_unit) {
            return duration;
        }
        seconds += unit * number.value;
        last_unit = unit < 60 ? 0 : unit;
        if (!span_is(word, "m")) {
            duration = (Field){FIELD_DURATION, {line.data, end}, seconds};
        }
    }
}

/* Fortran pads the parts with a space. */
static Field clock_at(Span line) {
    size_t end = skip(line, 0, isdigit);
    Field clock = {0};
    double seconds = number_at((Span){line.data, end}).value;
    for (int part = 1; part < 3 && end > 0 && at(line, end) == ':' && (part > 1 || end <= 2) &&
                       (isdigit(at(line, end + 1)) || at(line, end + 1) == ' ') &&
                       isdigit(at(line, end + 2)) && !isdigit(at(line, end + 3));
         part++) {
        bool is_padded = at(line, end + 1) == ' ';
        Field number = number_at(after(line, end + 1 + is_padded));
        seconds = 60 * seconds + number.value;
        end += 1 + is_padded + number.text.length;
        /* "3: 5" is more likely an index and a value. */
        if (part > 1 || !is_padded) {
            clock = (Field){FIELD_CLOCK, {line.data, end}, seconds};
        }
    }
    /* Python's logging adds milliseconds so. */
    clock.text.length += clock.kind && at(line, clock.text.length) == ',' &&
                                 skip(line, clock.text.length + 1, isdigit) == clock.text.length + 4
                             ? 4
                             : 0;
    return clock;
}

/* The pattern is too slow to try on each of a million numbers. */
static bool may_start_date(Span line) {
    size_t end = skip(line, 0, isdigit);
    bool has_two_marks = end > 0 && ispunct(at(line, end)) && isdigit(at(line, end + 1)) &&
                         at(line, skip(line, end + 1, isdigit)) == at(line, end);
    return has_two_marks || (end <= 2 && isupper(at(line, end + (end && !isalpha(at(line, end))))));
}

static Field date_at(Span line) {
    static regex_t pattern;
    static bool is_compiled;
    if (!may_start_date(line)) {
        return (Field){0};
    }
    is_compiled = is_compiled || regcomp(&pattern, DATE, REG_EXTENDED) == 0;
    char start[LONGEST_DATE + 1] = "";
    memcpy(start, line.data, line.length < LONGEST_DATE ? line.length : LONGEST_DATE);
    regmatch_t match;
    return is_compiled && regexec(&pattern, start, 1, &match, 0) == 0
               ? (Field){FIELD_DATE, {line.data, (size_t)match.rm_eo}, 0}
               : (Field){0};
}

Field next_field(Span *line) {
    static Field (*const READERS[])(Span) = {date_at, clock_at, duration_at, number_at};
    *line = after(*line, skip(*line, 0, isspace));
    Field field = {0};
    for (size_t i = 0; i < sizeof READERS / sizeof *READERS && !field.kind; i++) {
        field = READERS[i](*line);
    }
    if (!field.kind && line->length > 0) {
        size_t end = skip(*line, 0, is_letter);
        field = (Field){end > 0 ? FIELD_WORD : FIELD_MARK, {line->data, end > 0 ? end : 1}, 0};
    }
    *line = after(*line, field.text.length);
    return field;
}
