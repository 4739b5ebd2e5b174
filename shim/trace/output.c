#include "shim/trace/output.h"

#include "core/trace/detail.h"
#include "shim/host/clock.h"
#include "shim/host/harmless_write.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"
#include "shim/trace/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void give_up(Output *output, const char *cause) {
    if (!atomic_exchange(&output->failed, true)) {
        message("cannot write ", output->shown_path, ": ", cause,
                "; the program goes on, and the trace is incomplete", NULL);
    }
}

static bool is_our_file(const Output *output, int descriptor) {
    struct stat file;
    return fstat(descriptor, &file) == 0 && file.st_dev == output->device &&
           file.st_ino == output->inode;
}

/* A host may close every descriptor and open its own under the same numbers. */
static bool regain_descriptor(Output *output) {
    if (is_our_file(output, output->descriptor)) {
        return true;
    }
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    output->descriptor = trace_file_reopen(output->path);
    if (output->descriptor < 0) {
        give_up(output, cause_of(errno));
    } else if (!is_our_file(output, output->descriptor)) {
        close(output->descriptor);
        give_up(output, "another file has taken its place");
    }
    pthread_setcancelstate(cancellation, NULL);
    return !output_has_failed(output);
}

/* Another process's rows must not be glued to half of ours. */
static void remove_partial_row(const Output *output, Span written) {
    const char *newline = memrchr(written.data, '\n', written.length);
    off_t partial = written.data + written.length - (newline ? newline + 1 : written.data);
    off_t end = lseek(output->descriptor, 0, SEEK_CUR);
    struct stat file;
    if (partial > 0 && fstat(output->descriptor, &file) == 0 && file.st_size == end) {
        syscall(SYS_ftruncate, output->descriptor, end - partial);
    }
}

static void append(Output *output, Span rows) {
    /* A child made by a raw clone has run no fork handler, and holds a copy of our rows. */
    if (output_has_failed(output) || output->owner != getpid() || !regain_descriptor(output)) {
        return;
    }
    for (size_t done = 0; done < rows.length;) {
        ssize_t written =
            write_harmlessly(output->descriptor, rows.data + done, rows.length - done);
        if (written <= 0) {
            give_up(output, cause_of(written < 0 ? errno : ENOSPC));
            remove_partial_row(output, (Span){rows.data, done});
            return;
        }
        done += (size_t)written;
    }
}

/* A signal handler that exits must not wait for the write that it interrupted. */
static _Thread_local atomic_bool writing __attribute__((tls_model("initial-exec")));

static bool take_lock(Output *output) {
    if (output_has_failed(output)) {
        return false;
    }
    if (atomic_exchange(&writing, true)) {
        give_up(output, "a signal handler interrupted a write");
        return false;
    }
    if (!lock_take(&output->lock)) {
        writing = false;
        give_up(output, "a write does not return");
        return false;
    }
    return true;
}

static void release_lock(Output *output) {
    lock_release(&output->lock);
    writing = false;
}

void output_write(Output *output, Span rows) {
    if (take_lock(output)) {
        if (output->closed) {
            output->dropped = true;
        } else {
            append(output, rows);
        }
        release_lock(output);
    }
}

/* The caller frees the data. */
static Span format_row(const Output *output, const char *before, TraceRow row) {
    row.process = output->process;
    char *bytes = malloc(strlen(before) + trace_row_bound(&row));
    return (Span){bytes,
                  bytes ? (size_t)(trace_write_row(&row, stpcpy(bytes, before)) - bytes) : 0};
}

void output_write_row(Output *output, const TraceRow *row) {
    Span line = format_row(output, "", *row);
    if (line.data) {
        output_write(output, line);
    } else {
        give_up(output, cause_of(ENOMEM));
    }
    free((void *)line.data);
}

static void append_marker(Output *output, RowKind kind) {
    char line[4 * TRACE_COLUMN_COUNT];
    TraceRow row = {
        .kind = kind, .process = output->process, .start = output_time(output, clock_ns())};
    append(output, (Span){line, (size_t)(trace_write_row(&row, line) - line)});
}

void output_write_marker(Output *output, RowKind kind) {
    if (take_lock(output)) {
        append_marker(output, kind);
        release_lock(output);
    }
}

void output_lose_calls(Output *output, const char *cause) {
    const char *none = NULL;
    if (atomic_compare_exchange_strong(&output->loss, &none, cause) && !output_has_failed(output)) {
        message("the trace is incomplete: ", cause, NULL);
    }
}

/* On the stack, as a process may end in a signal handler. */
static void append_gap(Output *output, const char *cause) {
    char shortened[LONGEST_CAUSE + 1] = "";
    char encoded[3 * sizeof shortened + sizeof "text="];
    char line[sizeof encoded + 4 * TRACE_COLUMN_COUNT];
    strncat(shortened, cause, LONGEST_CAUSE);
    Text detail = {.data = encoded, .capacity = sizeof encoded};
    detail_add(&detail, "text", shortened);
    TraceRow row = {.kind = ROW_GAP,
                    .process = output->process,
                    .detail = text_span(&detail),
                    .start = output_time(output, clock_ns())};
    append(output, (Span){line, (size_t)(trace_write_row(&row, line) - line)});
}

void output_close(Output *output) {
    if (take_lock(output)) {
        if (output->loss) {
            append_gap(output, output->loss);
        } else {
            append_marker(output, ROW_END);
        }
        output->closed = true;
        release_lock(output);
    }
}

bool output_reopen(Output *output) {
    bool dropped = false;
    if (take_lock(output)) {
        dropped = output->dropped;
        output->closed = false;
        release_lock(output);
    }
    return !dropped;
}

/* The descriptor carries the lock that says a run is still writing. */
void output_abandon(Output *output) {
    if (is_our_file(output, output->descriptor)) {
        syscall(SYS_close, output->descriptor);
    }
    output->failed = true;
}

static void describe_process(Text *detail) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    text_format(detail, "format=%d.%d run=%016" PRIx64, TRACE_MAJOR_VERSION, TRACE_MINOR_VERSION,
                settings.run);
    detail_add(detail, "opscope", OPSCOPE_VERSION);
    detail_add(detail, "program", program_invocation_name);
    detail_add_number(detail, "pid", (uint64_t)getpid());
    detail_add(detail, "host", host);
    if (settings.rank[0]) {
        detail_add(detail, "rank", settings.rank);
    }
    detail_add_number(detail, "began", settings.began);
    detail_add(detail, "detail", detail_name(settings.detail));
    detail_add(detail, "sketch", sketch_mode_name(settings.sketch));
}

/* 0 where the calendar was set back meanwhile. */
static uint64_t age_of_run(void) {
    uint64_t now = calendar_ns();
    return now > settings.began ? now - settings.began : 0;
}

void output_end_run(void) {
    int descriptor = trace_file_find();
    if (descriptor >= 0) {
        char line[4 * TRACE_COLUMN_COUNT];
        char *end = trace_write_row(&(TraceRow){.kind = ROW_RUN, .start = age_of_run()}, line);
        write_harmlessly(descriptor, line, (size_t)(end - line));
        close(descriptor);
    }
}

void output_open(Output *output) {
    if (!settings.records) {
        *output = (Output){.descriptor = -1, .failed = true};
        return;
    }
    TraceFile file;
    bool claimed = trace_file_claim(&file);
    int cause = errno;
    *output = (Output){.descriptor = file.descriptor,
                       .device = file.status.st_dev,
                       .inode = file.status.st_ino,
                       .owner = getpid(),
                       .process = file.number,
                       .origin = clock_ns() - age_of_run(),
                       .path = file.path,
                       .shown_path = file.shown_path,
                       .remark = file.remark};
    if (!claimed) {
        give_up(output, cause_of(cause));
        return;
    }
    Text detail = {0};
    describe_process(&detail);
    Span start = format_row(output, file.status.st_size == 0 ? trace_header() : "",
                            (TraceRow){.kind = ROW_PROCESS, .detail = text_span(&detail)});
    if (start.data && !detail.failed) {
        append(output, start);
    } else {
        give_up(output, cause_of(ENOMEM));
    }
    trace_file_admit_others(&file);
    free((void *)start.data);
    text_free(&detail);
}
