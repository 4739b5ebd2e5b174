#include "shim/record/thread.h"

#include "shim/host/settings.h"
#include "shim/host/shelter.h"
#include "shim/record/process.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

_Thread_local ThisThread this_thread;

static pthread_key_t end_of_thread;
static bool has_end_of_thread;

/* A later destructor may call BLAS again; it attaches anew and brings us back here. */
static void detach(void *unused) {
    (void)unused;
    int host_errno = errno;
    Thread *thread = this_thread.state;
    char *label = this_thread.label;
    this_thread.state = NULL;
    this_thread.label = NULL;
    this_thread.label_key = 0;
    this_thread.detachments++;
    free(label);
    if (thread && !this_thread.busy && recorder_lock(&thread->recorder)) {
        recorder_flush(&thread->recorder);
        lock_release(&thread->recorder.lock);
        history_free(&thread->history);
        thread->in_use = false;
    }
    errno = host_errno;
}

void threads_start(void) {
    has_end_of_thread = pthread_key_create(&end_of_thread, detach) == 0;
}

/* Not into the last round of destructors, where sanitizers take the thread apart. A thread that
 * still calls BLAS by then keeps its state, whose rows are written when the process ends. */
static void watch_for_end(void) {
    if (has_end_of_thread && this_thread.detachments < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(end_of_thread, &this_thread);
    }
}

static Thread *claim_state(Process *process) {
    for (Thread *thread = process->threads; thread; thread = thread->next) {
        if (!thread->in_use && !atomic_exchange(&thread->in_use, true)) {
            return thread;
        }
    }
    Thread *thread = calloc(1, sizeof *thread);
    if (thread) {
        const VectorPath *paths[MOST_VECTOR_PATHS];
        vector_paths(paths);
        thread->vectors = paths[0];
        thread->process = process;
        thread->in_use = true;
        thread->recorder.output = &process->output;
        thread->recorder.block = 1;
        thread->next = process->threads;
        while (!atomic_compare_exchange_weak(&process->threads, &thread->next, thread)) {
        }
    }
    return thread;
}

/* Repeats follow file order, so work that came before a new thread should be there first. */
static void flush_idle_threads(Process *process) {
    for (Thread *thread = process->threads; thread; thread = thread->next) {
        if (lock_try(&thread->recorder.lock)) {
            recorder_flush(&thread->recorder);
            lock_release(&thread->recorder.lock);
        }
    }
}

Thread *thread_attach(void) {
    Shelter shelter = shelter_enter();
    Process *process = process_start();
    Thread *thread = process ? claim_state(process) : NULL;
    if (thread && recorder_lock(&thread->recorder)) {
        thread->recorder.thread = ++process->thread_count;
        lock_release(&thread->recorder.lock);
        this_thread.state = thread;
        flush_idle_threads(process);
        watch_for_end();
    }
    shelter_leave(shelter);
    return this_thread.state;
}

const char *thread_label(void) {
    return this_thread.label ? this_thread.label : settings.label;
}

/* opscope.h and ctypes find this by name. */
EXPORTED void opscope_label(const char *label);

void opscope_label(const char *label) {
    enum { LONGEST_LABEL = 4096 };
    int host_errno = errno;
    process_load();
    char *copy = this_thread.busy ? NULL : strndup(label ? label : "", LONGEST_LABEL);
    if (copy) {
        free(this_thread.label);
        this_thread.label = copy;
        this_thread.label_key = fingerprint_bytes(0, span_of(copy));
        watch_for_end();
    }
    errno = host_errno;
}
