/* The kernel's samples of a process and of all that it starts. They come by a timer in the kernel,
 * so the process gets no signal and no thread for them. */
#ifndef OPSCOPE_MINER_SAMPLER_EVENTS_H
#define OPSCOPE_MINER_SAMPLER_EVENTS_H

#include "core/base/clock.h"

#include <stdbool.h>
#include <sys/types.h>

enum { SAMPLE_PERIOD_NS = 4 * NS_PER_MS }; /* of a thread's time on a processor */

typedef enum { EVENT_SAMPLE, EVENT_MAPPING, EVENT_FORK, EVENT_EXIT } EventKind;

typedef struct {
    EventKind kind;
    uint64_t time; /* by clock_ns */
    uint32_t process, thread;
    uint32_t parent;  /* of a fork */
    uint64_t address; /* in the process's own code, also for time in the kernel; or 0 */
    uint64_t length, file_offset, inode;
    const char *path; /* these are a mapping's, which starts at `address` */
} Event;

typedef struct Events Events;

/* The first event on a machine takes some 15 ms to open, unless one was open within a second. This
 * opens an idle one. -1, with errno set, where the system refuses. */
int events_prepare(void);

/* For a process that has yet to call exec. NULL, with errno set, where the system refuses. */
Events *events_open(pid_t process);

/* Whether there are samples of its time in the kernel too. */
bool events_include_kernel(const Events *events);

/* Until there is something to read. False once `stop` can be read. */
bool events_wait(Events *events, int stop);

typedef void EventHandler(const Event *event, void *context);

/* Hands events over in the order of their times. Unless `is_last`, the latest wait for next time.
 */
void events_read(Events *events, bool is_last, EventHandler *handle, void *context);

void events_close(Events *events);

#endif
