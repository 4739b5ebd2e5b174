#include "miner/analysis/pass/in_order.h"

#include <stdlib.h>

/* Of all processes together: the blocks of about a hundred threads, in 16 MiB. */
enum { MOST_WAITING = 1 << 15 };

struct WaitingCall {
    uint64_t arrival;
    Stream *stream;
    CallRecord call;
    Factors factors;
};

static bool comes_before(const WaitingCall *a, const WaitingCall *b) {
    return a->call.start != b->call.start ? a->call.start < b->call.start : a->arrival < b->arrival;
}

static void pass_on_earliest(InOrder *order, Mining *mining) {
    WaitingCall **heap = order->heap;
    mining_add_call(mining, heap[0]->stream, &heap[0]->call);
    mining->waiting_calls--;
    free(heap[0]);
    WaitingCall *last = heap[--order->count];
    size_t place = 0;
    for (size_t child = 1; child < order->count; place = child, child = 2 * child + 1) {
        child += child + 1 < order->count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], last)) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = last;
}

void in_order_add(InOrder *order, Mining *mining, Stream *stream, const CallRecord *call) {
    WaitingCall *waiting = checked(malloc(sizeof *waiting));
    *waiting = (WaitingCall){order->arrivals++, stream, *call, *call->factors};
    waiting->call.factors = &waiting->factors;
    if (order->count == order->capacity) {
        order->capacity = 2 * order->capacity + 1;
        order->heap = (WaitingCall **)checked(
            reallocarray((void *)order->heap, order->capacity, sizeof(WaitingCall *)));
    }
    size_t place = order->count++;
    for (; place > 0 && comes_before(waiting, order->heap[(place - 1) / 2]);
         place = (place - 1) / 2) {
        order->heap[place] = order->heap[(place - 1) / 2];
    }
    order->heap[place] = waiting;
    if (++mining->waiting_calls > MOST_WAITING) {
        pass_on_earliest(order, mining);
    }
}

void in_order_drain(InOrder *order, Mining *mining) {
    while (order->count > 0) {
        pass_on_earliest(order, mining);
    }
    free((void *)order->heap);
    *order = (InOrder){0};
}
