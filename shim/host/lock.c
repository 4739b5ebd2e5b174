#include "shim/host/lock.h"

#include "shim/host/clock.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

static const uint64_t PATIENCE_NS = 2000 * (uint64_t)NS_PER_MS;
/* Most holders are done within one write to the trace. */
static const uint64_t YIELDING_NS = NS_PER_MS / 5;

bool keep_waiting(uint64_t *deadline) {
    uint64_t now = clock_ns();
    if (*deadline == 0) {
        *deadline = now + PATIENCE_NS;
    }
    if (now < *deadline - PATIENCE_NS + YIELDING_NS) {
        sched_yield();
    } else {
        /* nanosleep() itself is a cancellation point. */
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = NS_PER_MS / 10}, NULL);
    }
    return now < *deadline;
}
