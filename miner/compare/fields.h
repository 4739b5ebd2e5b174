/* A line of a program's output as words, numbers, durations and dates. */
#ifndef OPSCOPE_MINER_COMPARE_FIELDS_H
#define OPSCOPE_MINER_COMPARE_FIELDS_H

#include "core/base/text.h"

typedef enum {
    FIELD_END,
    FIELD_WORD,
    FIELD_MARK, /* any other character but a space */
    FIELD_NUMBER,
    FIELD_DURATION, /* "12 ms" or "1m 3.5s", with its value in seconds */
    FIELD_CLOCK,    /* "21:03:59", likewise */
    FIELD_DATE,     /* or a part of one */
} FieldKind;

typedef struct {
    FieldKind kind;
    Span text;
    double value;
} Field;

static inline bool has_value(Field field) {
    return field.kind > FIELD_MARK;
}

/* Takes the next one off the line. */
Field next_field(Span *line);

/* Of a word such as "ms" or "Minutes"; 0 for any other. */
double seconds_per_unit(Span word);

#endif
