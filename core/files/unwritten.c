#include "core/files/unwritten.h"

#include "core/base/directory.h"
#include "core/base/file.h"
#include "core/content/fingerprint.h"
#include "core/files/live_file.h"
#include "core/files/loss_mark.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A block lands within moments of the length that was noted for it. */
enum { SEARCHED_BYTES = 8 << 20, LONGEST_PROCESS_ROW = 64 << 10 };

/* One buffer's rows at one moment: its block, then its counters. */
typedef struct {
    uint64_t block, block_bytes;
    Text rows;
} BufferCopy;

/* A live file's. */
typedef struct {
    char name[NAME_MAX + 1];
    LiveHeader header;
    bool is_in_call;
    BufferCopy *buffers;
    size_t count;
} FileCopy;

static bool read_exactly(int descriptor, void *bytes, size_t count, off_t offset) {
    return pread(descriptor, bytes, count, offset) == (ssize_t)count;
}

static bool read_header(int file, LiveHeader *header) {
    return read_exactly(file, header, sizeof *header, 0) && header->layout == LIVE_LAYOUT;
}

static bool belongs_to(int trace, const LiveHeader *header) {
    char *row = header->row_length <= LONGEST_PROCESS_ROW ? malloc(header->row_length + 1) : NULL;
    bool belongs = row && read_exactly(trace, row, header->row_length, (off_t)header->row_at) &&
                   fingerprint_bytes(0, (Span){row, header->row_length}) == header->row_hash;
    free(row);
    return belongs;
}

static bool is_sound(const Counter *counter) {
    return counter->key.site > 0 && counter->key.kind < COUNTER_KIND_COUNT &&
           counter->written_flops <= counter->flops &&
           (uint64_t)counter->name_at + counter->name_length <= COUNTER_NAME_BYTES &&
           counter->written_calls <= counter->calls && counter->written_ns <= counter->ns;
}

static void add_buffer(Text *rows, RowBuffer *buffer, uint64_t process) {
    text_append(rows, (Span){buffer->bytes, buffer->state.length});
    for (size_t i = 0; i < buffer->state.counter_count; i++) {
        char detail[COUNTER_DETAIL_BYTES];
        TraceRow row;
        if (is_sound(&buffer->counters[i]) &&
            take_counter_row(buffer, &buffer->counters[i], detail, &row)) {
            row.process = process;
            text_add_row(rows, &row);
        }
    }
}

/* The state comes first, so that a running thread's rows are at worst missed and never doubled. */
static bool read_buffer(int file, off_t offset, RowBuffer *buffer) {
    return read_exactly(file, &buffer->state, sizeof buffer->state, offset) &&
           buffer->state.length <= BLOCK_BYTES && buffer->state.counter_count <= MOST_COUNTERS &&
           read_exactly(file, (char *)buffer + sizeof buffer->state,
                        sizeof *buffer - sizeof buffer->state,
                        offset + (off_t)sizeof buffer->state);
}

static off_t offset_of(size_t buffer) {
    return LIVE_HEADER_BYTES + (off_t)buffer * LIVE_BUFFER_BYTES;
}

static void copy_buffers(int file, FileCopy *copy) {
    RowBuffer *buffer = malloc(sizeof *buffer);
    BufferCopy *more = NULL;
    while (buffer && read_buffer(file, offset_of(copy->count), buffer) &&
           (more = reallocarray(copy->buffers, copy->count + 1, sizeof *more))) {
        copy->buffers = more;
        more[copy->count] = (BufferCopy){buffer->state.block, buffer->state.length, {0}};
        add_buffer(&more[copy->count++].rows, buffer, copy->header.process);
        copy->is_in_call |= buffer->state.is_in_call;
    }
    struct stat status;
    copy->header.lacks_calls |=
        fstat(file, &status) != 0 || status.st_size != offset_of(copy->count);
    free(buffer);
}

/* How much of a block, in whole rows, reached the trace in a write that has not been seen to end.
 */
static size_t bytes_arrived(Span block, int trace, off_t from, off_t to) {
    size_t count = to - from < SEARCHED_BYTES ? (size_t)(to - from) : SEARCHED_BYTES;
    const char *first_end = to > from ? memchr(block.data, '\n', block.length) : NULL;
    char *text = first_end ? malloc(count) : NULL;
    const char *found = text && read_exactly(trace, text, count, from)
                            ? memmem(text, count, block.data, (size_t)(first_end + 1 - block.data))
                            : NULL;
    size_t arrived = 0;
    for (size_t i = 0;
         found && i < block.length && found + i < text + count && found[i] == block.data[i]; i++) {
        arrived = found[i] == '\n' ? i + 1 : arrived;
    }
    free(text);
    return arrived;
}

/* Adds what the trace's first `length` bytes lack, and frees the copy. */
static void add_unwritten(Text *rows, FileCopy *copy, int file, int trace, off_t length) {
    bool is_whole = !copy->header.lacks_calls && !copy->is_in_call;
    for (size_t i = 0; i < copy->count; i++) {
        BufferCopy *buffer = &copy->buffers[i];
        BufferState now;
        /* A thread that has gone on since has written these rows itself. */
        if (!buffer->rows.failed && read_exactly(file, &now, sizeof now, offset_of(i)) &&
            now.block == buffer->block) {
            Span block = {text_string(&buffer->rows), buffer->block_bytes};
            size_t arrived =
                now.sent_at ? bytes_arrived(block, trace, (off_t)now.sent_at, length) : 0;
            text_append(rows, (Span){block.data + arrived, buffer->rows.length - arrived});
        } else {
            is_whole = false;
        }
        text_free(&buffer->rows);
    }
    if (is_whole && copy->header.worker_state != WORKER_RUNNING) {
        text_add_row(rows, &(TraceRow){.kind = ROW_END, .process = copy->header.process});
    }
    free(copy->buffers);
}

static int open_live_folder(const char *trace, Path *folder) {
    path_add(folder, trace);
    turn_into_live_folder(folder);
    return open(folder->text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static int open_live_file(const Directory *folder, const char *name) {
    return openat(folder->descriptor, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
}

/* The next live file, open and with its header in the copy; -1 after the last. */
static int next_live_file(Directory *folder, FileCopy *copy) {
    for (const char *name; (name = directory_next(folder));) {
        int file = name[0] == '.' ? -1 : open_live_file(folder, name);
        memset(copy, 0, sizeof *copy);
        if (file >= 0 && read_header(file, &copy->header)) {
            memcpy(copy->name, name, strlen(name));
            return file;
        }
        if (file >= 0) {
            close(file);
        }
    }
    return -1;
}

/* All are copied before the trace's length is taken, so that it defines every site of theirs. */
static void add_live_rows(Text *rows, Directory *folder, int trace, off_t *length) {
    FileCopy *copies = NULL;
    size_t count = 0;
    FileCopy copy;
    for (int file; (file = next_live_file(folder, &copy)) >= 0; close(file)) {
        FileCopy *more =
            belongs_to(trace, &copy.header) ? reallocarray(copies, count + 1, sizeof copy) : NULL;
        if (more) {
            copy_buffers(file, &copy);
            copies = more;
            memcpy(&copies[count++], &copy, sizeof copy);
        }
    }
    *length = trace_whole_length(trace);
    for (size_t i = 0; i < count; i++) {
        int file = open_live_file(folder, copies[i].name);
        add_unwritten(rows, &copies[i], file, trace, *length);
        if (file >= 0) {
            close(file);
        }
    }
    free(copies);
}

void find_unwritten_rows(const char *path, off_t *length, Text *rows) {
    int trace = open_regular_file(path, O_RDONLY);
    if (trace < 0) {
        return;
    }
    TraceHead head = trace_head(trace);
    Path name = {0};
    Directory folder = {.descriptor = head.has_our_columns ? open_live_folder(path, &name) : -1};
    if (folder.descriptor >= 0) {
        add_live_rows(rows, &folder, trace, length);
        close(folder.descriptor);
    }
    RowText gap;
    if (loss_mark_find(&head, &gap)) {
        text_add(rows, gap.text);
        *length = folder.descriptor >= 0 ? *length : trace_whole_length(trace);
    }
    close(trace);
}

static bool has_died(const LiveHeader *header) {
    return header->pid_space == own_pid_space() && header->pid > 0 && header->pid <= INT_MAX &&
           sigqueue((pid_t)header->pid, 0, (union sigval){0}) != 0 && errno == ESRCH;
}

void rescue_unwritten_rows(const char *path, int descriptor, WriteFunction *write_bytes) {
    if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDWR) {
        return;
    }
    Path name = {0};
    Directory folder = {.descriptor = open_live_folder(path, &name)};
    FileCopy copy;
    for (int file; (file = next_live_file(&folder, &copy)) >= 0; close(file)) {
        /* Of several that come to the rescue, one removes the file. */
        if (has_died(&copy.header) && unlinkat(folder.descriptor, copy.name, 0) == 0 &&
            read_header(file, &copy.header) && belongs_to(descriptor, &copy.header)) {
            Text rows = {0};
            copy_buffers(file, &copy);
            add_unwritten(&rows, &copy, file, descriptor, trace_whole_length(descriptor));
            if (rows.length > 0 && !rows.failed) {
                trace_append(descriptor, text_span(&rows), write_bytes);
            }
            text_free(&rows);
        }
    }
    if (folder.descriptor >= 0) {
        close(folder.descriptor);
        rmdir(name.text);
    }
    loss_mark_hand_over(descriptor, write_bytes);
}
