#include "shim/record/process.h"

#include "shim/cache/process_totals.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"
#include "shim/host/signals.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

Process *process_new(uint64_t earlier_workers, uint64_t started) {
    Process *process = calloc(1, sizeof *process);
    if (process) {
        process->pid = getpid();
        process->started = started;
        process->workers = earlier_workers;
        process->sites.output = &process->output;
        if (settings.cache.is_on) {
            totals_start();
        }
        if (settings.records) {
            history_start();
        }
        output_open(&process->output);
    }
    return process;
}

static Thread *claim_state(Process *process) {
    for (Thread *thread = process->threads; thread; thread = thread->next) {
        if (!thread->in_use && !atomic_exchange(&thread->in_use, true)) {
            return thread;
        }
    }
    Thread *thread = thread_new(&process->sites, process->workers++);
    if (thread) {
        thread->next = process->threads;
        while (!atomic_compare_exchange_weak(&process->threads, &thread->next, thread)) {
        }
    }
    return thread;
}

/* The miner puts threads in order only so far back, so earlier work should be in the file first. */
static void flush_idle_threads(Process *process) {
    for (Thread *thread = process->threads; thread; thread = thread->next) {
        if (lock_try(&thread->recorder.lock)) {
            recorder_flush(&thread->recorder);
            lock_release(&thread->recorder.lock);
        }
    }
}

void process_attach_thread(Process *process) {
    Thread *thread = claim_state(process);
    if (thread && recorder_lock(&thread->recorder)) {
        thread->recorder.buffer->state.thread = ++process->thread_count;
        interludes_start(&thread->interludes,
                         syscall(SYS_gettid) == process->pid ? process->started : clock_ns());
        recorder_flush_with_clock(&thread->recorder);
        lock_release(&thread->recorder.lock);
        this_thread.state = thread;
        flush_idle_threads(process);
    }
}

static void announce(Process *process, uint64_t calls) {
    const Output *output = &process->output;
    if (settings.quiet || process->announced_calls > 0 || output_has_failed(output)) {
        return;
    }
    process->announced_calls = calls;
    message("recorded ", digits_of(calls).text, calls == 1 ? " BLAS call in " : " BLAS calls in ",
            output->shown_path, output->remark, NULL);
}

void process_finish(Process *process) {
    uint64_t signals = signals_defer();
    output_reopen(&process->output);
    process->output.process_time_at = 0;
    uint64_t calls = 0;
    for (Thread *thread = process->threads; thread; thread = thread->next) {
        /* A signal handler may have interrupted this very thread in the middle of a row. */
        bool is_interrupted = lock_is_mine(&thread->recorder.lock);
        if (is_interrupted || recorder_lock(&thread->recorder)) {
            interludes_finish(&thread->interludes, &thread->recorder, thread == this_thread.state);
            (thread == this_thread.state ? recorder_flush_with_clock
                                         : recorder_flush)(&thread->recorder);
            calls += thread->recorder.calls;
            lock_release(&thread->recorder.lock);
        }
        process->was_interrupted |= is_interrupted;
    }
    output_close(&process->output);
    announce(process, calls);
    if (settings.cache.is_on) {
        totals_announce();
    }
    signals_allow(signals);
}

void process_abandon(Process *process) {
    output_abandon(&process->output);
    for (Thread *thread = process->threads; thread; thread = thread->next) {
        live_abandon_buffer(thread->recorder.buffer);
        thread_stop_watching(thread);
    }
}

void process_resume(Process *process) {
    process->announced_calls = 0;
    if (!output_reopen(&process->output) || process->was_interrupted) {
        output_lose_calls(&process->output, "calls were under way during an exec that failed");
    }
    /* Any row takes the end marker back. */
    output_write_marker(&process->output, ROW_NOTE);
}

bool process_free(Process *process) {
    for (const Thread *thread = process->threads; thread; thread = thread->next) {
        if (thread->in_use) {
            return false;
        }
    }
    for (Thread *thread = process->threads, *next = NULL; thread; thread = next) {
        next = thread->next;
        thread_free(thread);
    }
    map_free_with_pointers(&process->sites.by_key);
    output_free(&process->output);
    free(process);
    return true;
}
