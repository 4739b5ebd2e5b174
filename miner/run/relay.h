/* Signals between a launcher and its program: each that the program would have got with no launcher
 * in between arrives, and arrives once. */
#ifndef OPSCOPE_MINER_RUN_RELAY_H
#define OPSCOPE_MINER_RUN_RELAY_H

#include "miner/run/signal_witness.h"

#include <stdint.h>

/* Keeps signals for the next program, from now until we end. So one that a program has survived
 * does not end us. Call it before starting a thread. */
void hold_signals(void);

/* For a child that is about to become the program. */
void release_signals(void);

typedef struct {
    int status;       /* as from waitpid */
    int interruption; /* the last signal that asked for an end, or 0 */
    bool is_overdue;  /* so the program is still running */
} RelayEnd;

/* Closes `gate`, for which the program waits with its signals held, and goes on until it ends. A
 * deadline is by clock_ns, or 0 for none. An interruption brings it forward. */
RelayEnd relay_signals(pid_t program, const SignalWitness *witness, int gate, uint64_t deadline);

/* Lets a signal do to this process what it does by default. */
void suffer_signal(int number);

#endif
