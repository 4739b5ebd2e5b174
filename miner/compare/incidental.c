#include "miner/compare/incidental.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { LABEL_BYTES = 96, UNIT_BYTES = 16 };

static bool mentions(Span text, size_t most_bytes, const char *const *words) {
    char copy[LABEL_BYTES + 1];
    (void)snprintf(copy, sizeof copy, "%.*s",
                   (int)(text.length < most_bytes ? text.length : most_bytes), text.data);
    while (*words && !strcasestr(copy, *words)) {
        words++;
    }
    return *words != NULL;
}

#define LABEL_HAS(reading, ...)                                                                    \
    mentions((reading)->label, LABEL_BYTES, (const char *const[]){__VA_ARGS__, NULL})
#define UNIT_HAS(reading, ...)                                                                     \
    mentions(unit_of(reading), UNIT_BYTES, (const char *const[]){__VA_ARGS__, NULL})

/* What follows the value, up to the next space. */
static Span unit_of(const Reading *reading) {
    Span rest = trimmed(reading->sequel);
    const char *space = memchr(rest.data, ' ', rest.length);
    return (Span){rest.data, space ? (size_t)(space - rest.data) : rest.length};
}

/* Words such as "wall" and "real" are also those of results, so they need a unit of time. */
static bool is_called_timer(const Reading *reading) {
    return LABEL_HAS(reading, "elapsed", "took", "runtime", "run time", "walltime", "wall time",
                     "wall_time", "wall clock", "cputime", "cpu time", "cpu_time") ||
           (reading->field.kind == FIELD_DURATION &&
            (LABEL_HAS(reading, "wall", "cpu", "real", "user", "sys", "done", "finished",
                       "completed") ||
             UNIT_HAS(reading, "wall", "cpu")));
}

static bool may_be_timer(const Reading *reading) {
    return reading->field.kind == FIELD_DURATION ||
           LABEL_HAS(reading, "time", "timing", "duration", "seconds") ||
           span_is(reading->label, "dt") || span_is(reading->label, "t") ||
           (reading->is_in_table && LABEL_HAS(reading, "user", "sys", "cpu", "wall"));
}

/* A number with no unit is seconds, or if it is whole, perhaps milliseconds. */
static double least_seconds(const Reading *reading) {
    double value = reading->field.value;
    if (reading->field.kind != FIELD_NUMBER) {
        return value;
    }
    double unit = value == floor(value) ? 1e-3 : 1;
    Span label = reading->label;
    for (Field word; (word = next_field(&label)).kind;) {
        unit = seconds_per_unit(word.text) > 0 ? seconds_per_unit(word.text) : unit;
    }
    return value * unit;
}

/* Rounding can double it, and processor time adds up over the processors. */
static bool fits_run(const Reading *reading) {
    bool adds_up = LABEL_HAS(reading, "cpu", "user", "sys") || UNIT_HAS(reading, "cpu");
    double most = 2 * reading->run->seconds * (adds_up ? (double)sysconf(_SC_NPROCESSORS_ONLN) : 1);
    return least_seconds(reading) >= 0 && least_seconds(reading) <= most;
}

/* In seconds, or in thousandths of those, and so on. */
static bool is_timestamp(double value, const Circumstances *run) {
    const double slack = 2;
    for (int power = 0; power <= 9; power += 3) {
        double ago = run->ended - value / pow(10, power);
        if (ago >= -slack && ago <= run->seconds + slack) {
            return true;
        }
    }
    return false;
}

/* In some time zone. */
static bool is_present_year(double value, const Circumstances *run) {
    const double year_seconds = 31556952;
    const double slack = 2.0 / 365;
    double since_start = 1970 + run->ended / year_seconds - value;
    return value == floor(value) && since_start > -slack && since_start < 1 + slack;
}

/* The ids wrap around. A hyphen before one is no sign. */
static bool is_process_id(Field field, const Circumstances *run) {
    double id = fabs(field.value);
    bool is_from_first = id >= run->first_pid;
    bool is_up_to_last = id <= run->last_pid;
    return id == floor(id) && (run->first_pid <= run->last_pid ? is_from_first && is_up_to_last
                                                               : is_from_first || is_up_to_last);
}

Incidental incidental_kind(const Reading *reading) {
    Field field = reading->field;
    if (field.kind == FIELD_DATE || is_timestamp(field.value, reading->run) ||
        is_present_year(field.value, reading->run)) {
        return INCIDENTAL_DATE;
    }
    if (field.kind == FIELD_NUMBER && is_process_id(field, reading->run)) {
        return INCIDENTAL_PROCESS_ID;
    }
    bool is_rate = LABEL_HAS(reading, "flop") || UNIT_HAS(reading, "flop", "it/s", "B/s", "s/s");
    /* As in what Julia's @time adds. */
    bool is_of_timer = mentions(reading->sequel, LABEL_BYTES,
                                (const char *const[]){"gc time", "compilation time", NULL}) ||
                       LABEL_HAS(reading, "allocation") || UNIT_HAS(reading, "allocation");
    return field.kind == FIELD_CLOCK || is_called_timer(reading) || is_rate || is_of_timer ||
                   (may_be_timer(reading) && fits_run(reading))
               ? INCIDENTAL_TIME
               : INCIDENTAL_NONE;
}

bool is_surely_timer(const Reading *reading) {
    return (reading->field.kind == FIELD_CLOCK || is_called_timer(reading)) && fits_run(reading);
}
