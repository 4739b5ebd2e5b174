#include "shim/record/process.h"

#include "core/trace/detail.h"
#include "shim/callers/symbols.h"
#include "shim/entry/hooks.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"
#include "shim/host/shelter.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static _Atomic(Process *) current;
static Lock starting;

static void finish_for_good(void) {
    this_thread.ending = true;
    process_finish();
}

static void finish_on_exit(int status, void *unused) {
    (void)status;
    (void)unused;
    finish_for_good();
}

static void after_fork_in_parent(void) {
    shelter_after_fork(false);
}

static void after_fork_in_child(void) {
    int host_errno = errno;
    Process *parent = current;
    if (parent) {
        output_abandon(&parent->output);
    }
    current = NULL;
    lock_release(&starting);
    this_thread.state = NULL;
    shelter_after_fork(true);
    symbols_after_fork();
    history_after_fork();
    errno = host_errno;
}

static void load(void) {
    int host_errno = errno;
    settings_load();
    message_start();
    modules_start();
    threads_start();
    hooks_start();
    pthread_atfork(shelter_before_fork, after_fork_in_parent, after_fork_in_child);
    /* Registered before the loader's own handler, so this runs after every destructor. atexit
     * would tie it to the shim's, which is among the first. */
    on_exit(finish_on_exit, NULL);
    (void)at_quick_exit(finish_for_good);
    errno = host_errno;
}

__attribute__((constructor)) void process_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
}

Process *process_start(void) {
    process_load();
    /* Opening the trace may itself wait, for another process. */
    for (int tries = 0; !current && tries < 4; tries++) {
        if (!lock_take(&starting)) {
            continue;
        }
        Process *process = current ? NULL : calloc(1, sizeof *process);
        if (process) {
            settings_warn();
            process->pid = getpid();
            output_open(&process->output);
            current = process;
        }
        lock_release(&starting);
    }
    return current;
}

static Process *own_process(void) {
    Process *process = current;
    return process && process->pid == getpid() ? process : NULL;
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

void process_finish(void) {
    Process *process = own_process();
    if (!process) {
        return;
    }
    int host_errno = errno;
    output_reopen(&process->output);
    uint64_t calls = 0;
    for (Thread *thread = process->threads; thread; thread = thread->next) {
        /* A signal handler may have interrupted this very thread, in the middle of a row. */
        bool own = thread == this_thread.state;
        if (own ? lock_try(&thread->recorder.lock) : lock_take(&thread->recorder.lock)) {
            recorder_flush(&thread->recorder);
            calls += thread->recorder.calls;
            lock_release(&thread->recorder.lock);
        } else {
            process_lose_calls("the program ended in the middle of a row");
        }
    }
    output_close(&process->output, !process->lost_calls);
    announce(process, calls);
    errno = host_errno;
}

void process_resume(void) {
    Process *process = own_process();
    if (!process) {
        return;
    }
    int host_errno = errno;
    process->announced_calls = 0;
    if (!output_reopen(&process->output)) {
        process_lose_calls("threads went on during an exec that failed");
    }
    /* Any row takes the end marker back. */
    output_write_marker(&process->output, ROW_NOTE);
    errno = host_errno;
}

static void write_fact(RowKind kind, const char *key, const char *value) {
    Process *process = current;
    if (!process || !lock_take(&process->facts_lock)) {
        return;
    }
    MapEntry *written =
        map_insert(&process->written_facts, fingerprint_bytes(kind, span_of(value)));
    bool is_new = written && written->number++ == 0;
    lock_release(&process->facts_lock);
    if (is_new) {
        Text detail = {0};
        detail_add(&detail, key, value);
        output_write_row(&process->output, &(TraceRow){.kind = kind, .detail = text_span(&detail)});
        text_free(&detail);
    }
}

void process_note(const char *sentence) {
    write_fact(ROW_NOTE, "text", sentence);
}

void process_note_library(const void *function) {
    const Module *library = module_at(function);
    /* libblas.so.3 is a link to whichever BLAS the system has chosen. */
    char *path = library ? realpath(library->l_name, NULL) : NULL;
    if (library) {
        write_fact(ROW_LIBRARY, "blas", path ? path : library->l_name);
    }
    free(path);
}

void process_lose_calls(const char *cause) {
    static atomic_bool warned_without_process;
    Process *process = current;
    bool warned = atomic_exchange(process ? &process->lost_calls : &warned_without_process, true);
    if (!warned && !(process && output_has_failed(&process->output))) {
        message("the trace is incomplete: ", cause, NULL);
    }
}
