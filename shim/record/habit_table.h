/* A thread's habits, which habits.h explains. */
#ifndef OPSCOPE_SHIM_RECORD_HABIT_TABLE_H
#define OPSCOPE_SHIM_RECORD_HABIT_TABLE_H

#include "core/base/map.h"

typedef struct Habit Habit;

/* Starts zeroed. */
typedef struct {
    Habit *latest;          /* which knows those that have followed it */
    uint64_t hits, misses;  /* since the latest review */
    uint64_t resting_until; /* by the thread's sequence */
    uint64_t strangers;     /* calls that found none */
    Map by_key;
} Habits;

static inline void habits_forget(Habits *habits) {
    map_free_with_pointers(&habits->by_key);
    habits->latest = NULL;
}

#endif
