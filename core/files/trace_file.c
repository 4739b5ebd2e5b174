#include "core/files/trace_file.h"

#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "core/trace/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOOKED_AT_BYTES = 2048 };

static void add_expanded(Text *path, Span pattern, const TraceName *name) {
    for (size_t i = 0; i < pattern.length; i++) {
        char code =
            (char)(pattern.data[i] == '%' && i + 1 < pattern.length ? pattern.data[i + 1] : 0);
        char host[256] = "";
        if (code == 'p') {
            text_add(path, digits_of((uint64_t)name->pid).text);
        } else if (code == 'h') {
            gethostname(host, sizeof host - 1);
            text_add(path, host);
        } else if (code == 'r') {
            text_add(path, name->rank[0] ? name->rank : "0");
        } else {
            text_append(path, (Span){pattern.data + i, 1});
        }
        i += code && strchr("phr%", code);
    }
}

void add_trace_path(Text *path, TraceName name) {
    const char *pattern = name.pattern[0] ? name.pattern : "trace.csv";
    const char *extension = strrchr(base_name(pattern), '.');
    extension = extension ? extension : pattern + strlen(pattern);
    if (pattern[0] != '/' && name.folder[0]) {
        text_add(path, name.folder);
        text_add(path, "/");
    }
    add_expanded(path, (Span){pattern, (size_t)(extension - pattern)}, &name);
    /* Appends are not atomic on shared file systems, so ranks never share a file. */
    if (name.rank[0] && !strstr(pattern, "%r") &&
        strncmp(pattern, "/dev/null", strlen("/dev/null")) != 0) {
        text_add(path, ".");
        text_add(path, name.rank);
    }
    text_add(path, name.suffix);
    add_expanded(path, span_of(extension), &name);
}

static void take_pair(Span key, Span value, TraceHead *head) {
    if (span_is(key, "run")) {
        head->run = strtoull(value.data, NULL, 16);
    } else if (span_is(key, "job")) {
        head->job = strtoull(value.data, NULL, 16);
    } else if (span_is(key, "began")) {
        head->began = strtoull(value.data, NULL, 10);
    } else if (span_is(key, "generation")) {
        head->generation = strtoull(value.data, NULL, 10);
    } else if (span_is(key, "ranks")) {
        head->ranks = strtoull(value.data, NULL, 10);
    } else if (span_is(key, "rank")) {
        head->rank = fingerprint_bytes(0, value);
    } else if (span_is(key, "program")) {
        head->program = fingerprint_bytes(0, value);
    }
}

TraceHead trace_head(int descriptor) {
    char text[LOOKED_AT_BYTES] = "";
    /* Later versions may add columns, so only the start of the header is compared. */
    size_t stable = (size_t)(strstr(trace_header(), ",site,") - trace_header());
    if (pread(descriptor, text, sizeof text - 1, 0) < 0 ||
        strncmp(text, trace_header(), stable) != 0) {
        return (TraceHead){0};
    }
    TraceHead head = {.is_trace = true,
                      .has_our_columns =
                          strncmp(text, trace_header(), strlen(trace_header())) == 0};
    const char *pairs = strstr(text, "format=");
    Span rest = pairs ? (Span){pairs, strcspn(pairs, "\",\n")} : span_of("");
    for (Span key, value; detail_next(&rest, &key, &value);) {
        take_pair(key, value, &head);
    }
    return head;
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

static bool may_be_replaced(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        return errno == ENOENT;
    }
    int descriptor = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return false;
    }
    bool is_old_trace = trace_head(descriptor).is_trace && !trace_has_writers(descriptor);
    close(descriptor);
    return is_old_trace;
}

bool trace_set_aside(const char *path) {
    Text old = {0};
    text_format(&old, "%s.old", path);
    bool moved = !old.failed && may_be_replaced(old.data) && rename(path, old.data) == 0;
    text_free(&old);
    return moved;
}
