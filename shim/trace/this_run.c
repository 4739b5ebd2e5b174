#include "shim/trace/this_run.h"

#include "core/base/clock.h"
#include "core/files/loss_mark.h"
#include "core/files/run_end.h"
#include "core/files/unwritten.h"
#include "shim/host/harmless_write.h"
#include "shim/host/settings.h"
#include "shim/host/spare_stack.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char launcher[64];

TracePlace place_of_run(void) {
    return (TracePlace){settings.trace, settings.run_folder};
}

void add_path_of_process(Path *path, pid_t pid, bool alternative) {
    add_trace_path(
        path, place_of_run(),
        (TraceName){settings.launch.rank, NULL, (uint64_t)pid, alternative ? settings.run : 0});
}

uint64_t age_of_run(void) {
    uint64_t now = calendar_ns();
    return now > settings.began ? now - settings.began : 0;
}

void notice_launcher(void) {
    for (char **entry = environ; entry && *entry && !launcher[0]; entry++) {
        if (starts_with(*entry, LAUNCHER_VARIABLE "=")) {
            strncat(launcher, *entry + sizeof LAUNCHER_VARIABLE,
                    sizeof launcher - strlen(launcher) - 1);
        }
    }
}

uint64_t launcher_of_run(void) {
    return launcher_key(launcher, settings.run, place_of_run());
}

bool is_first_process(void) {
    return settings.first_pid == getpid() ||
           (launcher[0] && strtol(launcher, NULL, 10) == getppid());
}

void mark_run_as_incomplete(const char *cause) {
    loss_mark_leave(loss_key(settings.run, settings.launch.job), place_of_run(), cause);
}

/* -1 unless it is a trace of this run. */
static int open_own(const char *path) {
    TraceHead head;
    int trace = trace_open(path, &head);
    if (trace >= 0 && !is_of_run(&head, settings.run)) {
        close(trace);
        return -1;
    }
    return trace;
}

void settle_run(bool add_end_of_run) {
    int host_errno = errno;
    for (int alternative = 0; alternative <= 1; alternative++) {
        Path path = {0};
        add_path_of_process(&path, getpid(), alternative);
        int trace = open_own(path.text);
        if (trace < 0) {
            continue;
        }
        rescue_unwritten_rows(path.text, trace, write_harmlessly);
        if (add_end_of_run) {
            char line[4 * TRACE_COLUMN_COUNT];
            char *end = trace_write_row(&(TraceRow){.kind = ROW_RUN, .start = age_of_run()}, line);
            trace_append(trace, (Span){line, (size_t)(end - line)}, write_harmlessly);
        }
        close(trace);
    }
    errno = host_errno;
}

static void add_failure(const char *path, void *status) {
    int trace = open_own(path);
    if (trace >= 0) {
        if (!trace_add_status(trace, *(const int *)status, 0, write_harmlessly)) {
            mark_run_as_incomplete("its program failed, and could not say so in it");
        }
        close(trace);
    }
}

typedef struct {
    int status;
    bool was_alone;
} RunEnding;

static void write_ending(void *context) {
    RunEnding *ending = context;
    if (ending->status != 0) {
        visit_trace_paths(place_of_run(), "", add_failure, &ending->status);
    }
    /* Whoever leaves marks also clears old ones away. */
    if (loss_mark_settle(loss_key(settings.run, settings.launch.job), place_of_run(),
                         ending->was_alone && !settings.launch.job, write_harmlessly)) {
        loss_marks_sweep(write_harmlessly);
    }
}

void end_run(int status, bool was_alone) {
    int host_errno = errno;
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    run_on_spare_stack(write_ending, &(RunEnding){W_EXITCODE(status & 0xff, 0), was_alone});
    pthread_setcancelstate(cancellation, NULL);
    errno = host_errno;
}
