#include "shim/entry/life_cycle.h"

#include "core/base/clock.h"
#include "shim/cache/store.h"
#include "shim/callers/symbols.h"
#include "shim/entry/exported.h"
#include "shim/entry/libraries.h"
#include "shim/entry/loader.h"
#include "shim/host/exported_names.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"
#include "shim/record/process.h"
#include "shim/trace/this_run.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Made at the first BLAS call. A forked child leaves its parent's behind, unread, and makes its
 * own: other threads may have been changing it. */
static _Atomic(Process *) current;
static Process *left_behind; /* held only so that they count as no leak */
static Process *retired;     /* by a restart, while threads may still be on their way out */
static Lock starting;
static _Atomic(uint64_t) forks; /* by this process, and by its ancestors before it */
static uint64_t earlier_forks;  /* than its own */
static uint64_t started;
static atomic_bool is_loaded;

static unsigned latest_epoch = 1;
static atomic_uint first_epoch = 1;
_Atomic(atomic_uint *) epoch = &first_epoch;

/* _Fork and clone run no fork handlers, but the kernel clears this page in any child. */
static void watch_for_forks(void) {
    atomic_uint *page = epoch != &first_epoch ? MAP_FAILED
                                              : mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE,
                                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != MAP_FAILED) {
        madvise(page, sizeof *page, MADV_WIPEONFORK);
        *page = latest_epoch;
        epoch = page;
    }
}

static void push(Process **list, Process *process) {
    process->earlier = *list;
    *list = process;
}

static bool has_reaped_a_child(void) {
    struct rusage children;
    return getrusage(RUSAGE_CHILDREN, &children) == 0 && children.ru_minflt > 0;
}

void finish_with_status(int status) {
    finish_recording();
    if (settings.records && settings.first_pid == getpid() && (current || has_reaped_a_child())) {
        end_run(status, !has_reaped_a_child());
    } else if (settings.records && settings.first_pid == getpid() && settings.launch.job &&
               (status & 0xff) != 0) {
        mark_run_as_incomplete("a rank failed, and made no BLAS call");
        end_run(0, false);
    }
}

static void finish_on_quick_exit(void *unused, int status) {
    (void)unused;
    this_thread.ending = true;
    finish_with_status(status);
}

static void finish_on_exit(int status, void *unused) {
    (void)unused;
    with_loader_lock(libraries_find_unwrapped);
    report_unwrapped_library();
    this_thread.ending = true;
    finish_with_status(status);
    bool ends_run = settings.first_pid == getpid() && has_reaped_a_child();
    if (settings.records && (ends_run || live_has_stopped_workers())) {
        settle_run(ends_run && !current);
    }
}

static void after_fork_in_parent(void) {
    forks++;
    slow_path_after_fork(false);
}

static void after_fork_in_child(void) {
    int host_errno = errno;
    if (current) {
        process_abandon(current);
        push(&left_behind, current);
    }
    current = NULL;
    earlier_forks = forks;
    started = clock_ns();
    *epoch = ++latest_epoch;
    lock_release(&starting);
    this_thread.state = NULL;
    slow_path_after_fork(true);
    exported_names_after_fork();
    symbols_after_fork();
    interpreters_after_fork();
    history_after_fork();
    store_after_fork();
    errno = host_errno;
}

void catch_up_with_epoch(void) {
    int host_errno = errno;
    if (*epoch == 0) {
        after_fork_in_child();
    }
    /* A call that is under way further out still has the state. */
    const Thread *thread = this_thread.state;
    if (thread && this_thread.epoch != *epoch && !this_thread.busy &&
        !thread->recorder.buffer->state.is_in_call) {
        SlowPath slow_path = slow_path_enter();
        thread_detach();
        slow_path_leave(slow_path);
    }
    errno = host_errno;
}

/* What at_quick_exit calls. glibc passes its handlers the status, as it does those of on_exit. */
int on_quick_exit(void (*handler)(void *, int), void *module) __asm__("__cxa_at_quick_exit");

static void load(void) {
    int host_errno = errno;
    started = clock_ns();
    settings_load();
    notice_launcher();
    message_start();
    modules_start();
    threads_start();
    pthread_atfork(slow_path_before_fork, after_fork_in_parent, after_fork_in_child);
    /* Registered before the loader's own handler, so this runs after every destructor. atexit
     * would tie it to the shim's, which is among the first. */
    on_exit(finish_on_exit, NULL);
    on_quick_exit(finish_on_quick_exit, NULL);
    is_loaded = true;
    errno = host_errno;
}

void shim_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
}

/* NULL without memory. The caller is on a slow path. */
static Process *start_process(void) {
    shim_load();
    /* Opening the trace may itself wait, for another process. */
    for (int tries = 0; !current && tries < 4; tries++) {
        if (lock_take(&starting)) {
            settings_warn();
            watch_for_forks();
            current = current ? current : process_new(earlier_forks, started);
            lock_release(&starting);
        }
    }
    if (current && libraries_failure()) {
        output_lose_calls(&current->output, libraries_failure());
    }
    return current;
}

Thread *start_recording_thread(void) {
    SlowPath slow_path = slow_path_enter();
    /* Under the lock, so that a restart does not take it for unused meanwhile. */
    if (start_process() && lock_take(&starting)) {
        if (current) {
            this_thread.epoch = *epoch;
            process_attach_thread(current);
        }
        lock_release(&starting);
    }
    slow_path_leave(slow_path);
    return this_thread.state;
}

static void retire_current(void) {
    for (Process **link = &retired; *link;) {
        Process *earlier = (*link)->earlier;
        if (process_free(*link)) {
            *link = earlier;
        } else {
            link = &(*link)->earlier;
        }
    }
    Process *process = current;
    if (process) {
        process_finish(process);
        output_retire(&process->output);
        push(&retired, process);
    }
    current = NULL;
}

void restart_recording(bool loses_calls) {
    catch_up_with_epoch();
    SlowPath slow_path = slow_path_enter();
    if (lock_take(&starting)) {
        thread_detach();
        retire_current();
        if (settings.records && loses_calls) {
            mark_run_as_incomplete("a block of the program was recorded into another trace");
        }
        if (settings.records) {
            settle_run(true);
        }
        started = clock_ns();
        settings_load();
        *epoch = ++latest_epoch;
        lock_release(&starting);
    }
    slow_path_leave(slow_path);
    /* Even a block without calls leaves a trace. */
    if (settings.records) {
        start_recording_thread();
    }
}

const char *trace_path(void) {
    const Process *process = current;
    return process && !output_has_failed(&process->output) ? process->output.path : NULL;
}

static void with_own_process(void (*step)(Process *)) {
    int host_errno = errno;
    Process *process = current;
    if (process && process->pid == getpid()) {
        step(process);
    }
    errno = host_errno;
}

void finish_recording(void) {
    with_own_process(process_finish);
}

void resume_recording(void) {
    with_own_process(process_resume);
}

void report_lost_calls(const char *cause) {
    static atomic_bool warned_without_process;
    Process *process = current;
    if (process) {
        output_lose_calls(&process->output, cause);
    } else if (!atomic_exchange(&warned_without_process, true)) {
        message("the trace is incomplete: ", cause, NULL);
    }
}

void report_unwrapped_library(void) {
    static atomic_bool reported;
    if (is_loaded && !settings.is_asleep && libraries_failure() &&
        !atomic_exchange(&reported, true)) {
        SlowPath slow_path = slow_path_enter();
        start_process();
        slow_path_leave(slow_path);
    }
}

/* opscope.h and ctypes find this by name. */
EXPORTED void opscope_label(const char *label);

void opscope_label(const char *label) {
    int host_errno = errno;
    shim_load();
    if (!this_thread.busy ||
        !thread_is_interrupted((Caller){__builtin_return_address(0), __builtin_frame_address(0)})) {
        thread_set_label(label ? label : "");
    }
    errno = host_errno;
}
