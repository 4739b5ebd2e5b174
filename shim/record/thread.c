#include "shim/record/thread.h"

#include "core/base/clock.h"
#include "core/content/fingerprint.h"
#include "shim/host/modules.h"
#include "shim/host/slow_path.h"

#include <errno.h>
#include <stdlib.h>

void thread_stop_watching(Thread *thread) {
    if (thread->watch.site) {
        watchpoints_disarm(&thread->watch.points);
        thread->watch.site = NULL;
    }
}

/* A jump may have left any of it half changed, but for its rows, which leave with the process's. */
static void abandon(Thread *thread) {
    recorder_mark_call(&thread->recorder, false);
    if (lock_is_mine(&thread->recorder.lock)) {
        lock_release(&thread->recorder.lock);
    }
}

bool thread_is_interrupted(Caller caller) {
    NativePath path;
    unwind(&own_unwinder, caller, MOST_NATIVE_FRAMES, &path);
    for (size_t i = 0; i < path.count; i++) {
        if (path.addresses[i] != timed_return &&
            module_at(path.addresses[i] - 1) == shim_module()) {
            return true;
        }
    }
    if (this_thread.state) {
        abandon(this_thread.state);
    }
    slow_path_after_jump();
    this_thread.state = NULL;
    this_thread.defers_signals = true;
    this_thread.busy = false;
    return false;
}

void thread_detach(void) {
    Thread *thread = this_thread.state;
    this_thread.state = NULL;
    if (thread && this_thread.busy) {
        abandon(thread);
    } else if (thread && recorder_lock(&thread->recorder)) {
        interludes_finish(&thread->interludes, &thread->recorder, true);
        recorder_flush_with_clock(&thread->recorder);
        lock_release(&thread->recorder.lock);
        history_free(&thread->history);
        habits_forget(&thread->habits);
        thread->sites.interpreted.interpreter = NULL;
        thread->flow = (Flow){0};
        thread_stop_watching(thread);
        thread->in_use = false;
    }
}

void thread_free(Thread *thread) {
    habits_forget(&thread->habits);
    thread_sites_free(&thread->sites);
    large_factors_free(&thread->large_factors);
    text_free(&thread->detail);
    live_free_buffer(thread->recorder.buffer);
    free(thread);
}

static void end_thread(void) {
    int host_errno = errno;
    free((char *)this_thread.label.text);
    this_thread.label = (Label){0};
    thread_detach();
    errno = host_errno;
}

void threads_start(void) {
    on_thread_end(end_thread);
}

static uint64_t time_the_clock(void) {
    enum { TRIES = 8 };
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t start = clock_ns();
        uint64_t ns = clock_ns() - start;
        least = ns < least ? ns : least;
    }
    return least;
}

Thread *thread_new(SiteTable *table, uint64_t earlier_workers) {
    Thread *thread = calloc(1, sizeof *thread);
    if (thread && !recorder_start(&thread->recorder, table->output)) {
        free(thread);
        return NULL;
    }
    if (thread) {
        const VectorPath *paths[MOST_VECTOR_PATHS];
        vector_paths(paths);
        thread->vectors = paths[0];
        thread->in_use = true;
        thread->clock_ns = time_the_clock();
        thread->budget.earlier_workers = earlier_workers;
        thread->sites.table = table;
        thread->sites.points.output = table->output;
        thread->history.output = table->output;
    }
    return thread;
}

void thread_set_label(const char *label) {
    enum { LONGEST_LABEL = 4096 };
    char *copy = strndup(label, LONGEST_LABEL);
    if (copy) {
        free((char *)this_thread.label.text);
        this_thread.label = (Label){copy, fingerprint_bytes(0, span_of(copy))};
    }
}
