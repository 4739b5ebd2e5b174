#include "shim/trace/file_claim.h"

#include "core/files/permissions.h"
#include "core/files/run_end.h"
#include "core/files/unwritten.h"
#include "shim/host/descriptors.h"
#include "shim/host/harmless_write.h"
#include "shim/host/lock.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"
#include "shim/trace/this_run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 16 };

typedef enum { CLAIMED, TAKEN, FAILED, AGAIN } ClaimResult;

static int set_lock(int descriptor, short type, off_t byte) {
    return fcntl(descriptor, F_OFD_SETLK,
                 &(struct flock){.l_type = type, .l_start = byte, .l_len = 1});
}

/* False where the file system has no locks, or the holder has stopped. */
static bool lock_for_joining(int descriptor) {
    for (unsigned waits = 0; set_lock(descriptor, F_WRLCK, JOINING_BYTE) != 0;) {
        if ((errno != EAGAIN && errno != EACCES) || !keep_waiting(&waits)) {
            return false;
        }
    }
    return true;
}

static int open_high(const char *path, int flags, mode_t mode) {
    return move_out_of_the_way(open(path, flags | O_RDWR | O_APPEND | O_CLOEXEC | O_NOCTTY, mode));
}

int trace_file_reopen(const char *path) {
    int descriptor = open_high(path, 0, 0);
    if (descriptor >= 0) {
        set_lock(descriptor, F_RDLCK, WRITING_BYTE);
    }
    return descriptor;
}

static void note_predecessor(TraceFile *file, const TraceHead *earlier) {
    Path old;
    add_old_path(&old, file->path);
    bool is_beside = strlen(old.text) == strlen(file->path) + strlen(".old") &&
                     starts_with(old.text, file->path);
    Text remark = {0};
    text_format(&remark, "; the earlier trace is now %s",
                old.text + (is_beside ? file->shown_path - file->path : 0));
    file->remark = text_string(&remark);
    file->generation = earlier->generation + 1;
}

/* A launcher sets the earlier trace aside before its program starts. */
static void note_predecessor_if_set_aside(TraceFile *file) {
    Path old;
    add_old_path(&old, file->path);
    TraceHead head;
    int descriptor = trace_open(old.text, &head);
    if (descriptor >= 0) {
        if (launcher_mark_precedes(launcher_of_run(), descriptor)) {
            note_predecessor(file, &head);
        }
        close(descriptor);
    }
}

/* One that was written during this run is no earlier trace, but that of a rank whose launcher we
 * do not know. */
static bool set_aside(TraceFile *file, const TraceHead *head) {
    if (trace_is_in_use(file->descriptor) ||
        trace_last_time(file->descriptor, head) > settings.began) {
        return false;
    }
    rescue_unwritten_rows(file->path, file->descriptor, write_harmlessly);
    if (!trace_set_aside(file->path)) {
        return false;
    }
    note_predecessor(file, head);
    return true;
}

/* A process that was killed while writing may have left half a row. */
static void drop_partial_row(TraceFile *file) {
    off_t end = trace_whole_length(file->descriptor);
    if (end < file->status.st_size && !trace_has_writers(file->descriptor) &&
        ftruncate(file->descriptor, end) == 0) {
        file->status.st_size = end;
    }
}

static ClaimResult inspect(TraceFile *file) {
    bool locked = lock_for_joining(file->descriptor);
    if (fstat(file->descriptor, &file->status) != 0) {
        return FAILED;
    }
    /* Another process of this run may have set it aside while we waited. */
    if (!trace_is_at(file->descriptor, file->path)) {
        return AGAIN;
    }
    TraceHead head = trace_head(file->descriptor);
    if (file->status.st_size > 0 && !is_of_run(&head, settings.run)) {
        return head.is_trace && set_aside(file, &head) ? AGAIN : TAKEN;
    }
    if (file->status.st_size == 0 && file->generation == 0) {
        note_predecessor_if_set_aside(file);
    }
    drop_partial_row(file);
    set_lock(file->descriptor, F_RDLCK, WRITING_BYTE);
    /* Sizes only grow, so under the lock no two processes see the same one. */
    file->number = locked ? (uint64_t)file->status.st_size + 1 : (uint64_t)getpid() << 24;
    return CLAIMED;
}

/* A process that has dropped its privileges may find its own run's trace closed to it. */
static ClaimResult forbidden(const TraceFile *file) {
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    TraceHead head = trace_head(descriptor);
    if (descriptor >= 0) {
        close(descriptor);
    }
    errno = EACCES;
    return descriptor < 0 || is_of_run(&head, settings.run) ? FAILED : TAKEN;
}

/* Whose permissions a new trace takes: the latest that was meant for the usual name. */
static bool find_predecessor(const char *usual, Path *found) {
    struct stat file;
    path_add(found, usual);
    if (stat(found->text, &file) == 0 && S_ISREG(file.st_mode)) {
        return true;
    }
    add_old_path(found, usual);
    return stat(found->text, &file) == 0 && S_ISREG(file.st_mode);
}

/* Nobody else can open it before it has its permissions. */
static int create(const char *name, const char *usual) {
    Path path = {0};
    Path predecessor = {0};
    path_add(&path, name);
    path_follow_links(&path);
    bool follows = find_predecessor(usual, &predecessor);
    int descriptor = open_high(path.text, O_CREAT | O_EXCL, follows ? S_IRUSR | S_IWUSR : 0666);
    if (descriptor >= 0 && follows) {
        copy_permissions(predecessor.text, descriptor);
    }
    return descriptor;
}

static ClaimResult try_path(TraceFile *file, const char *usual) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        struct stat existing;
        bool exists = stat(file->path, &existing) == 0;
        /* A pipe could block the host; a device such as /dev/null is the user's wish. */
        if (exists && !S_ISREG(existing.st_mode) && !S_ISCHR(existing.st_mode)) {
            /* There is no place for another name beside /dev/stdout or /dev/fd/63. */
            errno = EOPNOTSUPP;
            return strncmp(file->path, "/dev/", strlen("/dev/")) == 0 ? FAILED : TAKEN;
        }
        bool is_absent = !exists && errno == ENOENT;
        file->descriptor = is_absent ? create(file->path, usual) : open_high(file->path, 0, 0);
        /* Another process has made it, or set it aside, since we looked. */
        if (file->descriptor < 0 && errno == (is_absent ? EEXIST : ENOENT)) {
            continue;
        }
        if (file->descriptor < 0) {
            return exists && errno == EACCES ? forbidden(file) : FAILED;
        }
        ClaimResult claim = inspect(file);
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

static bool name_file(TraceFile *file, bool alternative) {
    Path name = {0};
    Text path = {0};
    add_path_of_process(&name, getpid(), alternative);
    text_add(&path, name.text);
    *file =
        (TraceFile){.descriptor = -1, .path = path.data, .shown_path = "the trace", .remark = ""};
    if (!path.data) {
        errno = name.is_too_long ? ENAMETOOLONG : ENOMEM;
        return false;
    }
    bool is_here = settings.trace[0] != '/' && settings.run_folder[0] &&
                   strcmp(settings.run_folder, settings.start_folder) == 0;
    file->shown_path = path.data + (is_here ? strlen(settings.run_folder) + 1 : 0);
    return true;
}

bool trace_file_claim(TraceFile *file) {
    TraceFile usual;
    if (!name_file(file, true) || !name_file(&usual, false)) {
        return false;
    }
    ClaimResult claim = access(file->path, F_OK) == 0 ? TAKEN : try_path(&usual, usual.path);
    if (claim != TAKEN) {
        free(file->path);
        *file = usual;
        return claim == CLAIMED;
    }
    claim = try_path(file, usual.path);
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
