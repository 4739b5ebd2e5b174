/* Running the user's program to its end, as a shell would. */
#ifndef OPSCOPE_MINER_RUN_CHILD_H
#define OPSCOPE_MINER_RUN_CHILD_H

#include "core/base/error.h"

typedef struct {
    char *const *command;     /* ends with NULL */
    char *const *environment; /* NULL for our own */
    int streams[3];           /* descriptors for its standard ones; 0 to leave one as it is */
    int status;               /* as from waitpid */
    int interruption;         /* the last signal that was meant for both of us, or 0 */
} Child;

/* Keeps signals for the next child, from now until we end. So one that a program has survived does
 * not end us. */
void hold_signals(void);

/* Holds signals, and passes on the signals that were meant for it. */
bool run_child(Child *child, Error *error);

/* False for the statuses that say that it could not be started. */
bool child_started(const Child *child);

/* Returns the exit status, or dies of the same signal. */
int end_like(int status);

#endif
