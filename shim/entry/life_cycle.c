#include "shim/entry/life_cycle.h"

#include "shim/cache/store.h"
#include "shim/callers/symbols.h"
#include "shim/entry/exported.h"
#include "shim/entry/libraries.h"
#include "shim/entry/loader.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"
#include "shim/record/process.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Made at the first BLAS call. A forked child leaves its parent's behind, unread, and makes its
 * own: other threads may have been changing it. */
static _Atomic(Process *) current;
static Process *left_behind;
static Lock starting;
static atomic_bool is_loaded;

static atomic_bool is_unforked_so_far = true;
_Atomic(atomic_bool *) is_unforked = &is_unforked_so_far;

/* _Fork and clone run no fork handlers, but the kernel clears this page in any child. */
static void watch_for_forks(void) {
    atomic_bool *page =
        is_unforked != &is_unforked_so_far
            ? MAP_FAILED
            : mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != MAP_FAILED) {
        madvise(page, sizeof *page, MADV_WIPEONFORK);
        *page = true;
        is_unforked = page;
    }
}

static void finish_for_good(void) {
    this_thread.ending = true;
    finish_recording();
}

static bool has_reaped_a_child(void) {
    struct rusage children;
    return getrusage(RUSAGE_CHILDREN, &children) == 0 && children.ru_minflt > 0;
}

static void finish_on_exit(int status, void *unused) {
    (void)status;
    (void)unused;
    with_loader_lock(libraries_find_unwrapped);
    report_unwrapped_library();
    finish_for_good();
    bool ends_run = settings.first_pid == getpid() && has_reaped_a_child();
    if (settings.records && (ends_run || live_has_stopped_workers())) {
        int host_errno = errno;
        output_settle_run(ends_run && !current);
        errno = host_errno;
    }
}

static void after_fork_in_parent(void) {
    slow_path_after_fork(false);
}

void after_fork_in_child(void) {
    int host_errno = errno;
    if (current) {
        left_behind = current;
        process_abandon(left_behind);
    }
    current = NULL;
    *is_unforked = true;
    lock_release(&starting);
    this_thread.state = NULL;
    slow_path_after_fork(true);
    symbols_after_fork();
    interpreters_after_fork();
    history_after_fork();
    store_after_fork();
    errno = host_errno;
}

static void load(void) {
    int host_errno = errno;
    settings_load();
    message_start();
    modules_start();
    threads_start();
    pthread_atfork(slow_path_before_fork, after_fork_in_parent, after_fork_in_child);
    /* Registered before the loader's own handler, so this runs after every destructor. atexit
     * would tie it to the shim's, which is among the first. */
    on_exit(finish_on_exit, NULL);
    (void)at_quick_exit(finish_for_good);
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
            current = current ? current : process_new(left_behind);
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
    Process *process = start_process();
    if (process) {
        process_attach_thread(process);
    }
    slow_path_leave(slow_path);
    return this_thread.state;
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
    if (is_loaded && libraries_failure() && !atomic_exchange(&reported, true)) {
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
