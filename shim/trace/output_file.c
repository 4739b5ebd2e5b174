#include "shim/trace/output_file.h"

#include "core/trace/trace.h"
#include "shim/host/lock.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Advisory locks on two bytes: one while a process joins, one shared for as long as it writes. */
enum { JOINING_BYTE, WRITING_BYTE };

/* The host keeps getting the low numbers that it would without us. From 64 on, the kernel would
 * have to grow the table, which stalls a threaded process. */
enum { LOWEST_DESCRIPTOR = 48 };

enum { HEAD_BYTES = 1024, MOST_ATTEMPTS = 16 };

typedef enum { CLAIMED, TAKEN, FAILED, AGAIN } Claim;

static int set_lock(int descriptor, short type, off_t byte) {
    return fcntl(descriptor, F_OFD_SETLK,
                 &(struct flock){.l_type = type, .l_start = byte, .l_len = 1});
}

/* False where the file system has no locks, or the holder has stopped. */
static bool lock_for_joining(int descriptor) {
    for (uint64_t deadline = 0; set_lock(descriptor, F_WRLCK, JOINING_BYTE) != 0;) {
        if ((errno != EAGAIN && errno != EACCES) || !keep_waiting(&deadline)) {
            return false;
        }
    }
    return true;
}

static bool has_writers(int descriptor) {
    struct flock probe = {.l_type = F_WRLCK, .l_start = WRITING_BYTE, .l_len = 1};
    return fcntl(descriptor, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
}

static int open_high(const char *path, int flags) {
    int low = open(path, flags | O_RDWR | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
    int high = low < 0 ? -1 : fcntl(low, F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR);
    if (high < 0) {
        return low;
    }
    close(low);
    return high;
}

int trace_file_reopen(const char *path) {
    int descriptor = open_high(path, 0);
    if (descriptor >= 0) {
        set_lock(descriptor, F_RDLCK, WRITING_BYTE);
    }
    return descriptor;
}

typedef enum { HOLDS_OTHER, HOLDS_EARLIER_TRACE, HOLDS_THIS_RUN } Contents;

static Contents contents_of(int descriptor) {
    char head[HEAD_BYTES] = "";
    char run[32];
    (void)snprintf(run, sizeof run, " run=%016" PRIx64 " ", settings.run);
    /* Later versions may add columns, so only the start of the header is compared. */
    size_t stable = (size_t)(strstr(trace_header(), ",site,") - trace_header());
    if (pread(descriptor, head, sizeof head - 1, 0) < 0 ||
        strncmp(head, trace_header(), stable) != 0) {
        return HOLDS_OTHER;
    }
    bool joinable = strncmp(head, trace_header(), strlen(trace_header())) == 0 && strstr(head, run);
    return joinable ? HOLDS_THIS_RUN : HOLDS_EARLIER_TRACE;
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
    bool is_old_trace = contents_of(descriptor) != HOLDS_OTHER && !has_writers(descriptor);
    close(descriptor);
    return is_old_trace;
}

static bool set_aside(TraceFile *file) {
    Text old = {0};
    Text remark = {0};
    text_format(&old, "%s.old", file->path);
    bool moved = !old.failed && may_be_replaced(old.data) && rename(file->path, old.data) == 0;
    if (moved) {
        text_format(&remark, "; the earlier trace is now %s.old", file->shown_path);
        file->remark = text_string(&remark);
    }
    text_free(&old);
    return moved;
}

/* A process that was killed while writing may have left half a row. */
static void drop_partial_row(TraceFile *file) {
    off_t end = file->status.st_size;
    for (char byte = 0;
         end > 0 && pread(file->descriptor, &byte, 1, end - 1) == 1 && byte != '\n';) {
        end--;
    }
    if (end < file->status.st_size && !has_writers(file->descriptor) &&
        ftruncate(file->descriptor, end) == 0) {
        file->status.st_size = end;
    }
}

static Claim inspect(TraceFile *file) {
    bool locked = lock_for_joining(file->descriptor);
    struct stat named;
    if (fstat(file->descriptor, &file->status) != 0) {
        return FAILED;
    }
    /* Another process of this run may have set it aside while we waited. */
    if (stat(file->path, &named) != 0 || named.st_ino != file->status.st_ino) {
        return AGAIN;
    }
    Contents contents = file->status.st_size == 0 ? HOLDS_THIS_RUN : contents_of(file->descriptor);
    if (contents == HOLDS_OTHER) {
        return TAKEN;
    }
    if (contents == HOLDS_EARLIER_TRACE) {
        return !has_writers(file->descriptor) && set_aside(file) ? AGAIN : TAKEN;
    }
    drop_partial_row(file);
    set_lock(file->descriptor, F_RDLCK, WRITING_BYTE);
    /* Sizes only grow, so under the lock no two processes see the same one. */
    file->number = locked ? (uint64_t)file->status.st_size + 1 : (uint64_t)getpid() << 24;
    return CLAIMED;
}

static Claim try_path(TraceFile *file) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        struct stat existing;
        bool exists = stat(file->path, &existing) == 0;
        /* A pipe could block the host; a device such as /dev/null is the user's wish. */
        if (exists && !S_ISREG(existing.st_mode) && !S_ISCHR(existing.st_mode)) {
            /* There is no place for another name beside /dev/stdout or /dev/fd/63. */
            errno = EOPNOTSUPP;
            return strncmp(file->path, "/dev/", strlen("/dev/")) == 0 ? FAILED : TAKEN;
        }
        file->descriptor = open_high(file->path, O_CREAT);
        if (file->descriptor < 0) {
            return exists && errno == EACCES ? TAKEN : FAILED;
        }
        Claim claim = inspect(file);
        if (claim == CLAIMED) {
            return claim;
        }
        close(file->descriptor);
        file->descriptor = -1;
        if (claim != AGAIN) {
            return claim;
        }
    }
    return TAKEN;
}

static void add_expanded(Text *path, Span pattern) {
    for (size_t i = 0; i < pattern.length; i++) {
        char code =
            (char)(pattern.data[i] == '%' && i + 1 < pattern.length ? pattern.data[i + 1] : 0);
        char host[256] = "";
        if (code == 'p') {
            text_format(path, "%ld", (long)getpid());
        } else if (code == 'h') {
            gethostname(host, sizeof host - 1);
            text_add(path, host);
        } else if (code == 'r') {
            text_add(path, settings.rank[0] ? settings.rank : "0");
        } else {
            text_append(path, (Span){pattern.data + i, 1});
        }
        i += code && strchr("phr%", code);
    }
}

/* The run's own name for when the usual one is taken, so that its processes still agree. */
static bool name_file(TraceFile *file, bool alternative) {
    const char *pattern = settings.trace[0] ? settings.trace : "trace.csv";
    const char *extension = strrchr(base_name(pattern), '.');
    extension = extension ? extension : pattern + strlen(pattern);
    Text path = {0};
    if (pattern[0] != '/' && settings.run_folder[0]) {
        text_format(&path, "%s/", settings.run_folder);
    }
    size_t folder_length =
        strcmp(settings.run_folder, settings.start_folder) == 0 ? path.length : 0;
    add_expanded(&path, (Span){pattern, (size_t)(extension - pattern)});
    /* Appends are not atomic on shared file systems, so ranks never share a file. */
    if (settings.rank[0] && !strstr(pattern, "%r") &&
        strncmp(pattern, "/dev/null", strlen("/dev/null")) != 0) {
        text_format(&path, ".%s", settings.rank);
    }
    if (alternative) {
        text_format(&path, "-%08" PRIx64, settings.run >> 32);
    }
    add_expanded(&path, span_of(extension));
    *file = (TraceFile){.descriptor = -1, .path = path.data, .shown_path = pattern, .remark = ""};
    if (path.failed || !path.data) {
        errno = ENOMEM;
        return false;
    }
    file->shown_path = path.data + folder_length;
    return true;
}

bool trace_file_claim(TraceFile *file) {
    TraceFile usual;
    if (!name_file(file, true) || !name_file(&usual, false)) {
        return false;
    }
    Claim claim = access(file->path, F_OK) == 0 ? TAKEN : try_path(&usual);
    if (claim != TAKEN) {
        free(file->path);
        *file = usual;
        return claim == CLAIMED;
    }
    claim = try_path(file);
    if (claim == CLAIMED && file->status.st_size == 0) {
        message(usual.shown_path,
                " is another file or in use, and is left untouched; the trace goes to ",
                file->shown_path, NULL);
    }
    free(usual.path);
    errno = claim == TAKEN ? EEXIST : errno;
    return claim == CLAIMED;
}

void trace_file_admit_others(const TraceFile *file) {
    set_lock(file->descriptor, F_UNLCK, JOINING_BYTE);
}

static int open_if_of_this_run(const char *path) {
    struct stat status;
    bool exists = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    int descriptor = exists ? open_high(path, 0) : -1;
    char last = 0;
    if (descriptor >= 0 && (contents_of(descriptor) != HOLDS_THIS_RUN ||
                            pread(descriptor, &last, 1, status.st_size - 1) != 1 || last != '\n')) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

int trace_file_find(void) {
    int descriptor = -1;
    for (int alternative = 0; alternative <= 1 && descriptor < 0; alternative++) {
        TraceFile file;
        descriptor = name_file(&file, alternative) ? open_if_of_this_run(file.path) : -1;
        free(file.path);
    }
    return descriptor;
}
