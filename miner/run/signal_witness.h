/* A signal does not say whether it went to one process or to its whole group. So an idle process
 * stands by in the launcher's group: what reaches it has reached the program too. It also ends the
 * program if the launcher is killed. */
#ifndef OPSCOPE_MINER_RUN_SIGNAL_WITNESS_H
#define OPSCOPE_MINER_RUN_SIGNAL_WITNESS_H

#include <signal.h>
#include <stdbool.h>

typedef struct {
    pid_t pid; /* -1 where it could not start; it then sees nothing */
    int socket;
} SignalWitness;

/* The caller has blocked the signals that it will ask about. */
SignalWitness witness_start(pid_t program, char *const *command);

/* Whether it got the same signal from the same sender. Each counts once. With `waits`, gives time
 * to a sender that goes through a job's processes one by one. */
bool witness_saw(const SignalWitness *witness, const siginfo_t *signal, bool waits);

void witness_dismiss(const SignalWitness *witness);

#endif
