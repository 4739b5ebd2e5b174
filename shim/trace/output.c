#include "shim/trace/output.h"

#include "core/base/clock.h"
#include "core/files/run_end.h"
#include "core/files/unwritten.h"
#include "core/trace/detail.h"
#include "core/trace/routine_list.h"
#include "shim/host/harmless_write.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"
#include "shim/host/signals.h"
#include "shim/trace/file_claim.h"
#include "shim/trace/this_run.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void give_up(Output *output, const char *cause) {
    if (!atomic_exchange(&output->failed, true)) {
        output->live.header->lacks_calls = true;
        live_remove(&output->live);
        message("cannot write ", output->shown_path, ": ", cause,
                "; the program goes on, and the trace is incomplete", NULL);
    }
}

/* Where the trace has no row of this process, whose missing end would show. */
static void give_up_unseen(Output *output, const char *cause) {
    char sentence[LONGEST_CAUSE] = "a process could not write to it: ";
    strncat(sentence, cause, sizeof sentence - strlen(sentence) - 1);
    mark_run_as_incomplete(sentence);
    give_up(output, cause);
}

static bool is_our_file(const Output *output, const struct stat *file) {
    return file->st_dev == output->device && file->st_ino == output->inode;
}

static bool is_our_descriptor(const Output *output, struct stat *file) {
    return fstat(output->descriptor, file) == 0 && is_our_file(output, file);
}

/* A host may close every descriptor and open its own under the same numbers. */
static bool regain_descriptor(Output *output, struct stat *file) {
    if (is_our_descriptor(output, file)) {
        return true;
    }
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    output->descriptor = trace_file_reopen(output->path);
    if (output->descriptor < 0) {
        give_up_unseen(output, cause_of(errno));
    } else if (!is_our_descriptor(output, file)) {
        close(output->descriptor);
        give_up_unseen(output, "another file has taken its place");
    }
    pthread_setcancelstate(cancellation, NULL);
    return !output_has_failed(output);
}

static bool can_append(Output *output) {
    struct stat file;
    /* A vfork child shares our memory. */
    if (output_has_failed(output) || output->owner != getpid() ||
        !regain_descriptor(output, &file)) {
        return false;
    }
    if (file.st_nlink == 0 || file.st_size < output->length) {
        give_up_unseen(output, file.st_nlink == 0 ? "it has been removed" : "it has been cut");
        return false;
    }
    return true;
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

static uint64_t count_rows_of_calls(Span rows) {
    uint64_t count = 0;
    const char *end = rows.data + rows.length;
    for (const char *row = rows.data, *newline; (newline = memchr(row, '\n', (size_t)(end - row)));
         row = newline + 1) {
        count += starts_with(row, "call,") || starts_with(row, "count,");
    }
    return count;
}

/* `sent_at` gets a place in the file that the rows will not come before. */
static void append_at(Output *output, Span rows, _Atomic(uint64_t) *sent_at) {
    if (!can_append(output)) {
        return;
    }
    *sent_at = (uint64_t)lseek(output->descriptor, 0, SEEK_END);
    live_begin_write(&output->live);
    for (size_t done = 0; done < rows.length;) {
        ssize_t written =
            write_harmlessly(output->descriptor, rows.data + done, rows.length - done);
        if (written <= 0) {
            (output->has_first_row ? give_up : give_up_unseen)(
                output, cause_of(written < 0 ? errno : ENOSPC));
            remove_partial_row(output, (Span){rows.data, done});
            break;
        }
        done += (size_t)written;
    }
    live_end_write(&output->live);
    output->length = lseek(output->descriptor, 0, SEEK_CUR);
    output->rows_of_calls += count_rows_of_calls(rows);
    output->has_first_row = true;
}

static void append(Output *output, Span rows) {
    _Atomic(uint64_t) sent_at;
    append_at(output, rows, &sent_at);
}

static bool take_lock(Output *output) {
    if (output_has_failed(output)) {
        return false;
    }
    if (!lock_take(&output->lock)) {
        give_up(output, lock_is_mine(&output->lock) ? "a signal handler interrupted a write"
                                                    : "a write does not return");
        return false;
    }
    return true;
}

static void write_rows(Output *output, Span rows, _Atomic(uint64_t) *sent_at) {
    if (take_lock(output)) {
        if (output->closed) {
            output->dropped = true;
        } else {
            append_at(output, rows, sent_at);
        }
        lock_release(&output->lock);
    }
}

void output_write_block(Output *output, RowBuffer *buffer) {
    BufferState *state = &buffer->state;
    write_rows(output, (Span){buffer->bytes, state->length}, &state->sent_at);
    state->length = 0;
    state->block++;
    state->sent_at = 0;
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
        _Atomic(uint64_t) sent_at;
        uint64_t signals = signals_defer();
        write_rows(output, line, &sent_at);
        signals_allow(signals);
    } else {
        give_up(output, cause_of(ENOMEM));
    }
    free((void *)line.data);
}

static void append_marker(Output *output, RowKind kind) {
    char line[6 * TRACE_COLUMN_COUNT];
    TraceRow row = {.kind = kind,
                    .sequence = kind == ROW_END ? output->rows_of_calls : 0,
                    .process = output->process,
                    .start = output_time(output, clock_ns())};
    append(output, (Span){line, (size_t)(trace_write_row(&row, line) - line)});
}

void output_write_marker(Output *output, RowKind kind) {
    if (take_lock(output)) {
        append_marker(output, kind);
        lock_release(&output->lock);
    }
}

void output_lose_calls(Output *output, const char *cause) {
    const char *none = NULL;
    output->live.header->lacks_calls = true;
    if (atomic_compare_exchange_strong(&output->loss, &none, cause) && !output_has_failed(output)) {
        message("the trace is incomplete: ", cause, NULL);
    }
}

/* On the stack, as a process may end in a signal handler. */
static void append_gap(Output *output, const char *cause) {
    TraceRow row = {
        .kind = ROW_GAP, .process = output->process, .start = output_time(output, clock_ns())};
    RowText line = line_with_pair(row, "text", cause);
    append(output, span_of(line.text));
}

void output_close(Output *output) {
    if (take_lock(output)) {
        if (output->loss) {
            append_gap(output, output->loss);
        } else {
            append_marker(output, ROW_END);
        }
        output->closed = true;
        live_remove(&output->live);
        struct stat named;
        if (stat(output->path, &named) == 0 ? !is_our_file(output, &named) : errno == ENOENT) {
            output->remark = ", which has since been moved";
        }
        lock_release(&output->lock);
    }
}

bool output_reopen(Output *output) {
    bool dropped = false;
    if (take_lock(output)) {
        dropped = output->dropped;
        output->closed = false;
        lock_release(&output->lock);
    }
    return !dropped;
}

/* The descriptor carries the lock that says a run is still writing. */
void output_retire(Output *output) {
    struct stat file;
    output->failed = true;
    if (is_our_descriptor(output, &file)) {
        syscall(SYS_close, output->descriptor);
    }
    output->descriptor = -1;
}

void output_abandon(Output *output) {
    output_retire(output);
    live_abandon(&output->live);
}

/* What tells runs apart comes first, since trace_head reads only so far. */
static void describe_process(Text *detail, uint64_t generation) {
    const Launch *launch = &settings.launch;
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    text_format(detail, "format=%d.%d run=%016" PRIx64, TRACE_MAJOR_VERSION, TRACE_MINOR_VERSION,
                settings.run);
    detail_add_number(detail, "began", settings.began);
    if (launch->rank[0]) {
        detail_add(detail, "rank", launch->rank);
        detail_add_number(detail, "ranks", launch->ranks);
        text_format(detail, " job=%016" PRIx64, launch->job);
        detail_add_number(detail, "generation", generation);
    }
    detail_add(detail, "opscope", OPSCOPE_VERSION);
    detail_add(detail, "program", program_invocation_name);
    detail_add_number(detail, "pid", (uint64_t)getpid());
    detail_add(detail, "host", host);
    detail_add(detail, "detail", detail_name(settings.detail));
    detail_add(detail, "sketch", sketch_mode_name(settings.sketch));
    detail_add_number(detail, "watch", settings.watches);
    routine_list_encode(&(RoutineList){0}, detail);
}

static void start_process(Output *output, const TraceFile *file) {
    Text detail = {0};
    describe_process(&detail, file->generation);
    Span start = format_row(output, file->status.st_size == 0 ? trace_header() : "",
                            (TraceRow){.kind = ROW_PROCESS, .detail = text_span(&detail)});
    if (start.data && !detail.failed) {
        append(output, start);
    } else {
        give_up_unseen(output, cause_of(ENOMEM));
    }
    off_t row_at = output->length - (off_t)start.length;
    if (file->status.st_size == 0 && launcher_mark_exists(launcher_of_run())) {
        RowText line = awaiting_line(launcher_of_run());
        append(output, span_of(line.text));
        if (S_ISREG(file->status.st_mode) &&
            !launcher_mark_creation(launcher_of_run(), file->path)) {
            line = line_with_pair((TraceRow){.kind = ROW_GAP}, "text",
                                  "the program removed or moved its earlier part");
            append(output, span_of(line.text));
        }
    }
    trace_file_admit_others(file);
    if (!output_has_failed(output) && S_ISREG(file->status.st_mode)) {
        /* A program that starts pool after pool should not pile up their files. */
        rescue_unwritten_rows(file->path, file->descriptor, write_harmlessly);
        live_open(&output->live, file->path, output->process, start, row_at);
    }
    free((void *)start.data);
    text_free(&detail);
}

void output_open(Output *output) {
    TraceFile file = {.descriptor = -1};
    bool claimed = settings.records && trace_file_claim(&file);
    int cause = errno;
    *output = (Output){.descriptor = file.descriptor,
                       .device = file.status.st_dev,
                       .inode = file.status.st_ino,
                       .owner = getpid(),
                       .process = file.number,
                       .origin = clock_ns() - age_of_run(),
                       .path = file.path,
                       .shown_path = file.shown_path,
                       .remark = file.remark,
                       .failed = !settings.records,
                       .live.header = &output->live.unshared_header};
    if (claimed) {
        start_process(output, &file);
    } else if (settings.records) {
        give_up_unseen(output, cause_of(cause));
    }
}

void output_free(Output *output) {
    output_abandon(output);
    map_free(&output->written_notes);
    free(output->live.path);
    free(output->live.folder);
    free(output->path);
}
