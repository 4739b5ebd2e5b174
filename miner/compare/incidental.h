/* Is a value in a program's output a result, or does it only tell when and how long it ran? */
#ifndef OPSCOPE_MINER_COMPARE_INCIDENTAL_H
#define OPSCOPE_MINER_COMPARE_INCIDENTAL_H

#include "miner/compare/fields.h"

/* What is known of the run that printed it. */
typedef struct {
    double ended, seconds;      /* the first since 1970 */
    double first_pid, last_pid; /* that the system gave out meanwhile */
} Circumstances;

typedef enum {
    INCIDENTAL_NONE,
    INCIDENTAL_TIME,
    INCIDENTAL_DATE,
    INCIDENTAL_PROCESS_ID,
    INCIDENTAL_COUNT
} Incidental;

/* A value, with the words around it. */
typedef struct {
    Field field;
    Span label;  /* the last few words before it, or the heading of its column */
    Span sequel; /* the rest of its line */
    bool is_in_table;
    const Circumstances *run;
} Reading;

/* What it is, given that it varies between plain runs. */
Incidental incidental_kind(const Reading *reading);

/* A coarse timer can read the same in all plain runs, and less in a faster one. */
bool is_surely_timer(const Reading *reading);

#endif
