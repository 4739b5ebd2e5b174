/* Running the user's program to its end, as a shell would. */
#ifndef OPSCOPE_MINER_RUN_CHILD_H
#define OPSCOPE_MINER_RUN_CHILD_H

#include "core/base/error.h"
#include "miner/sampler/sampler.h"

typedef struct {
    char *const *command;     /* the end of our own arguments */
    char *const *environment; /* NULL for our own */
    int streams[3];           /* descriptors for its standard ones; 0 to leave one as it is */
    Sampler *sampler;         /* or NULL */
    uint64_t deadline;        /* by clock_ns, or 0 for none */
    pid_t pid;
    uint64_t ended;   /* by calendar_ns */
    int status;       /* as from waitpid */
    int interruption; /* the last signal that asked both of us to end, or 0 */
    bool is_overdue;  /* it has passed its deadline, and the caller must end it */
} Child;

/* Holds signals and relays them. The program does not outlive us. */
bool run_child(Child *child, Error *error);

/* False for the statuses that say that it could not be started. */
bool child_started(const Child *child);

/* "exit status 3" or "signal 9", for a status as from waitpid. */
Digits show_status(int status);

/* Returns the exit status, or dies of the same signal. */
int end_like(int status);

#endif
