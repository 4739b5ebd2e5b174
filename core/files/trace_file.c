#include "core/files/trace_file.h"

#include "core/base/file.h"
#include "core/trace/detail.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOOKED_AT_BYTES = 2048, MOST_WAITS = 2000 };

static void copy_value(char *copy, size_t size, Span value) {
    memcpy(copy, value.data, value.length < size ? value.length : 0);
}

TraceHead trace_head(int descriptor) {
    char text[LOOKED_AT_BYTES] = "";
    /* Later versions may add columns, so only the start of the header is compared. */
    size_t stable = (size_t)(strstr(trace_header(), ",site,") - trace_header());
    if (pread(descriptor, text, sizeof text - 1, 0) < 0 ||
        strncmp(text, trace_header(), stable) != 0) {
        return (TraceHead){0};
    }
    const char *start = strstr(text, "format=");
    Span pairs = start ? (Span){start, strcspn(start, "\",\n")} : span_of("");
    TraceHead head = {.is_trace = true,
                      .has_our_columns = starts_with(text, trace_header()),
                      .run = detail_integer(pairs, "run", 16),
                      .began = detail_integer(pairs, "began", 10),
                      .generation = detail_integer(pairs, "generation", 10),
                      .job = detail_integer(pairs, "job", 16),
                      .ranks = detail_integer(pairs, "ranks", 10),
                      .rank = detail_digest(pairs, "rank"),
                      .program = detail_digest(pairs, "program"),
                      .pid = detail_integer(pairs, "pid", 10)};
    copy_value(head.rank_name, sizeof head.rank_name, detail_value(pairs, "rank"));
    copy_value(head.host, sizeof head.host, detail_value(pairs, "host"));
    return head;
}

int trace_open(const char *path, TraceHead *head) {
    int descriptor = open_regular_file(path, O_RDWR | O_APPEND);
    descriptor = descriptor >= 0 ? descriptor : open_regular_file(path, O_RDONLY);
    *head = trace_head(descriptor);
    if (descriptor >= 0 && !head->is_trace) {
        close(descriptor);
    }
    return head->is_trace ? descriptor : -1;
}

bool trace_is_named(const char *path, TracePlace place, const TraceHead *head) {
    for (int alternative = 0; alternative <= 1; alternative++) {
        Path name = {0};
        add_trace_path(
            &name, place,
            (TraceName){head->rank_name, head->host, head->pid, alternative ? head->run : 0});
        if (strcmp(path, name.text) == 0) {
            return true;
        }
    }
    return false;
}

off_t trace_whole_length(int descriptor) {
    struct stat file;
    char text[LOOKED_AT_BYTES];
    for (off_t end = fstat(descriptor, &file) == 0 ? file.st_size : 0; end > 0;) {
        size_t count = end < LOOKED_AT_BYTES ? (size_t)end : LOOKED_AT_BYTES;
        end -= (off_t)count;
        if (pread(descriptor, text, count, end) != (ssize_t)count) {
            return file.st_size;
        }
        const char *newline = memrchr(text, '\n', count);
        if (newline) {
            return end + (newline + 1 - text);
        }
    }
    return 0;
}

uint64_t trace_last_time(int descriptor, const TraceHead *head) {
    char text[LOOKED_AT_BYTES] = "";
    off_t end = trace_whole_length(descriptor);
    size_t count = end < LOOKED_AT_BYTES ? (size_t)end : LOOKED_AT_BYTES - 1;
    if (!head->has_our_columns || pread(descriptor, text, count, end - (off_t)count) < 0) {
        return head->began;
    }
    /* No cell from `start` on holds a comma. */
    const char *comma = text + count;
    for (size_t column = TRACE_COLUMN_COUNT; column > COLUMN_start && comma; column--) {
        comma = memrchr(text, ',', (size_t)(comma - text));
    }
    return head->began + (comma ? strtoull(comma + 1, NULL, 10) : 0);
}

bool trace_has_writers(int descriptor) {
    struct flock probe = {.l_type = F_WRLCK, .l_start = WRITING_BYTE, .l_len = 1};
    return fcntl(descriptor, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
}

void trace_hold_off_others(int descriptor) {
    bool can_write = (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    struct flock lock = {
        .l_type = can_write ? F_WRLCK : F_RDLCK, .l_start = JOINING_BYTE, .l_len = 1};
    for (int waits = 0; waits < MOST_WAITS && fcntl(descriptor, F_OFD_SETLK, &lock) != 0 &&
                        (errno == EAGAIN || errno == EACCES);
         waits++) {
        usleep(1000);
    }
}

bool trace_is_at(int descriptor, const char *path) {
    struct stat opened;
    struct stat named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

static bool ends_with_whole_row(int descriptor) {
    struct stat status;
    off_t whole = fstat(descriptor, &status) == 0 ? trace_whole_length(descriptor) : 0;
    /* Half a row may also be the start of a write that is under way. */
    return whole > 0 && (whole >= status.st_size || trace_has_writers(descriptor) ||
                         ftruncate(descriptor, whole) == 0);
}

bool trace_append(int descriptor, Span rows, WriteFunction *write_bytes) {
    return ends_with_whole_row(descriptor) &&
           write_bytes(descriptor, rows.data, rows.length) == (ssize_t)rows.length;
}

RowText line_with_pair(TraceRow row, const char *key, const char *value) {
    char shortened[LONGEST_CAUSE + 1] = "";
    char encoded[3 * LONGEST_CAUSE + 24];
    strncat(shortened, value, LONGEST_CAUSE);
    Text detail = {.data = encoded, .capacity = sizeof encoded};
    detail_add(&detail, key, shortened);
    row.detail = text_span(&detail);
    RowText line;
    *trace_write_row(&row, line.text) = '\0';
    return line;
}

static Path followed(const char *link) {
    Path path = {0};
    path_add(&path, link);
    path_follow_links(&path);
    return path;
}

void add_old_path(Path *old, const char *path) {
    *old = followed(path);
    path_add(old, ".old");
}

static bool may_be_replaced(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        return errno == ENOENT;
    }
    TraceHead head;
    int descriptor = S_ISREG(status.st_mode) ? trace_open(path, &head) : -1;
    if (descriptor < 0) {
        return false;
    }
    bool is_unused = !trace_has_writers(descriptor);
    close(descriptor);
    return is_unused;
}

bool trace_can_be_set_aside(const char *path) {
    Path old;
    add_old_path(&old, path);
    if (!may_be_replaced(old.text)) {
        errno = EEXIST;
        return false;
    }
    old.text[base_name(old.text) - old.text] = '\0';
    path_add(&old, ".");
    return faccessat(AT_FDCWD, old.text, W_OK, AT_EACCESS) == 0;
}

bool trace_set_aside(const char *path) {
    Path old;
    add_old_path(&old, path);
    return trace_can_be_set_aside(path) && rename(followed(path).text, old.text) == 0;
}
