#include "core/files/run_end.h"

#include "core/content/fingerprint.h"
#include "core/files/marks.h"
#include "core/trace/detail.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char KIND[] = "launcher";
static const char KEY_PREFIX[] = "launcher=";

uint64_t launcher_key(const char *launcher, uint64_t run, TracePlace place) {
    Path pattern = {0};
    add_whole_pattern(&pattern, place);
    return fingerprint_bytes(fingerprint_bytes(run, span_of(launcher)), span_of(pattern.text));
}

int launcher_mark_leave(uint64_t key) {
    MarkPath path = mark_path(KIND, key);
    int mark = open(path.text, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
    fcntl(mark, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
    return mark;
}

void launcher_mark_remove(uint64_t key) {
    MarkPath path = mark_path(KIND, key);
    unlink(path.text);
}

bool launcher_mark_exists(uint64_t key) {
    MarkPath path = mark_path(KIND, key);
    return access(path.text, F_OK) == 0;
}

static uint64_t creation_key(uint64_t key, const char *path) {
    return fingerprint_bytes(key, span_of(path));
}

bool launcher_mark_creation(uint64_t key, const char *path) {
    MarkPath mark = mark_path(KIND, creation_key(key, path));
    return mknod(mark.text, S_IFREG | 0444, 0) == 0 || errno != EEXIST;
}

void launcher_forget_creation(uint64_t key, const char *path) {
    launcher_mark_remove(creation_key(key, path));
}

bool launcher_mark_precedes(uint64_t key, int descriptor) {
    MarkPath path = mark_path(KIND, key);
    struct stat mark;
    struct stat file;
    /* Some file systems keep whole seconds. */
    return lstat(path.text, &mark) == 0 && fstat(descriptor, &file) == 0 &&
           (file.st_ctime != mark.st_mtime
                ? file.st_ctime > mark.st_mtime
                : file.st_ctim.tv_nsec == 0 || file.st_ctim.tv_nsec >= mark.st_mtim.tv_nsec);
}

static bool launcher_lives(uint64_t key) {
    MarkPath path = mark_path(KIND, key);
    int mark = open(path.text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (mark < 0) {
        return false;
    }
    bool is_held = trace_has_writers(mark);
    close(mark);
    return is_held;
}

/* Until then, a process that has outlived its launcher may still start a trace. */
static void sweep(uint64_t key, int64_t age, void *unused) {
    (void)unused;
    if (age > LONGEST_RUN_SECONDS && !launcher_lives(key)) {
        launcher_mark_remove(key);
    }
}

void launcher_marks_sweep(void) {
    visit_own_marks(KIND, sweep, NULL);
}

/* Both kinds have names of three letters, so the two rows are equally long. */
static RowText launcher_line(uint64_t key, RowKind kind) {
    char pairs[256];
    Text detail = {.data = pairs, .capacity = sizeof pairs};
    text_add(&detail, KEY_PREFIX);
    text_add(&detail, digits_of(key).text);
    size_t kept = detail.length;
    detail_add(&detail, "text", "its launcher was killed or is still running");
    if (kind == ROW_RUN) {
        memset(pairs + kept, ' ', detail.length - kept);
    }
    RowText line;
    *trace_write_row(&(TraceRow){.kind = kind, .detail = text_span(&detail)}, line.text) = '\0';
    return line;
}

RowText awaiting_line(uint64_t key) {
    return launcher_line(key, ROW_GAP);
}

/* Where the line after this place starts; the file's end if there is none. */
static off_t next_line(int trace, off_t at) {
    char text[1024];
    for (ssize_t count; (count = pread(trace, text, sizeof text, at)) > 0; at += count) {
        const char *newline = memchr(text, '\n', (size_t)count);
        if (newline) {
            return at + (newline + 1 - text);
        }
    }
    return at;
}

static bool has_line_at(int trace, off_t at, const RowText *line) {
    RowText found;
    size_t length = strlen(line->text);
    return pread(trace, found.text, length, at) == (ssize_t)length &&
           memcmp(found.text, line->text, length) == 0;
}

off_t find_awaiting_line(int trace, uint64_t *key) {
    off_t at = next_line(trace, next_line(trace, 0));
    char text[256] = "";
    const char *pair =
        pread(trace, text, sizeof text - 1, at) > 0 ? strstr(text, KEY_PREFIX) : NULL;
    *key = pair ? strtoull(pair + strlen(KEY_PREFIX), NULL, 10) : 0;
    RowText line = awaiting_line(*key);
    return has_line_at(trace, at, &line) ? at : -1;
}

bool stop_awaiting(int trace, off_t at, uint64_t key) {
    RowText line = awaiting_line(key);
    int flags = fcntl(trace, F_GETFL);
    if (!has_line_at(trace, at, &line) || fcntl(trace, F_SETFL, flags & ~O_APPEND) != 0) {
        return false;
    }
    line = launcher_line(key, ROW_RUN);
    bool written = pwrite(trace, line.text, strlen(line.text), at) == (ssize_t)strlen(line.text);
    fcntl(trace, F_SETFL, flags);
    return written;
}

bool trace_is_in_use(int trace) {
    uint64_t key;
    return trace_has_writers(trace) ||
           (find_awaiting_line(trace, &key) >= 0 && launcher_lives(key));
}

bool trace_add_status(int trace, int status, uint64_t start, WriteFunction *write_bytes) {
    TraceHead head = trace_head(trace);
    /* The last row tells other runs when this one ended. */
    uint64_t latest = trace_last_time(trace, &head) - head.began;
    Digits number =
        digits_of((uint64_t)(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)));
    RowText line =
        line_with_pair((TraceRow){.kind = ROW_RUN, .start = start > latest ? start : latest},
                       WIFSIGNALED(status) ? "signal" : "status", number.text);
    return trace_append(trace, span_of(line.text), write_bytes);
}
