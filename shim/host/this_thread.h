/* What the shim keeps for each of the host's threads. It is not thread-local storage: a module that
 * has any lengthens a table that glibc takes from the host's heap for every thread. */
#ifndef OPSCOPE_SHIM_HOST_THIS_THREAD_H
#define OPSCOPE_SHIM_HOST_THIS_THREAD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *text; /* NULL for the one that every thread starts with */
    uint64_t key;     /* 0 likewise */
} Label;

typedef struct {
    struct Thread *state;
    struct Binding *running; /* the call under way; only a hint, which a jump leaves behind */
    Label label;             /* owns its text */
    uint64_t marginal_calls;
    unsigned epoch;      /* of its state */
    bool busy;           /* inside the shim's own code */
    bool defers_signals; /* in there, since a handler has jumped out before */
    bool ending;         /* it has closed the trace, as the process exits */
    bool is_shared;      /* by all threads beyond the limit, whose calls are only forwarded */
    uint64_t deferred_signals;
    volatile bool is_deferring;
    bool has_opened; /* a library, which has not been looked at yet */
    int slow_path_depth;
    void (*loader_work)(void);
} ThisThread;

/* Zeroed at first. Safe in a signal handler, and before any constructor. */
ThisThread *find_this_thread(void) __attribute__((const, returns_nonnull));

#define this_thread (*find_this_thread())

/* Runs as a thread ends, and again where a later destructor has come back into the shim. */
void on_thread_end(void (*clean_up)(void));

#endif
