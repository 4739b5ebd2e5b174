/* Puts the calls of a process's threads, which reach the trace in blocks, back into the order in
 * which they started. */
#ifndef OPSCOPE_MINER_ANALYSIS_PASS_IN_ORDER_H
#define OPSCOPE_MINER_ANALYSIS_PASS_IN_ORDER_H

#include "miner/analysis/pass/mining.h"

typedef struct WaitingCall WaitingCall;

/* A zeroed one is empty. */
typedef struct {
    WaitingCall **heap; /* the earliest first */
    size_t count, capacity;
    uint64_t arrivals;
} InOrder;

/* Copies the call. Once many are waiting, the earliest goes on to mining_add_call. */
void in_order_add(InOrder *order, Mining *mining, Stream *stream, const CallRecord *call);

/* Passes all of them on, and leaves it empty. */
void in_order_drain(InOrder *order, Mining *mining);

#endif
