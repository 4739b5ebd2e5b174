#include "shim/host/lock.h"

#include "core/base/clock.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Most holders are done within one write to the trace. A sleep takes about half as long again as
 * it asks for. */
enum { YIELDS = 200, SLEEPS = 13000, SLEEP_NS = NS_PER_MS / 10 };

bool keep_waiting(unsigned *waits) {
    if (++*waits <= YIELDS) {
        sched_yield();
    } else {
        /* nanosleep() itself is a cancellation point. */
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = SLEEP_NS}, NULL);
    }
    return *waits < YIELDS + SLEEPS;
}
