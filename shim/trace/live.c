#include "shim/trace/live.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/host/lock.h"
#include "shim/host/settings.h"
#include "shim/host/spare_stack.h"
#include "shim/trace/this_run.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 4 };

static atomic_bool has_stopped_workers;

static uint64_t own_program(void) {
    struct stat file;
    return stat("/proc/self/exe", &file) == 0 ? nonzero(mix(file.st_dev, file.st_ino)) : 0;
}

/* The space is allocated first: a store to a page that finds none would end the host. */
static void *map_part(int file, off_t offset, size_t used_bytes, size_t bytes) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < (rlim_t)offset + bytes ||
        posix_fallocate(file, offset, (off_t)used_bytes) != 0) {
        return NULL;
    }
    void *part = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
    return part == MAP_FAILED ? NULL : part;
}

static void *map_private(void *address, size_t bytes) {
    void *part = mmap(address, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0), -1, 0);
    return part == MAP_FAILED ? NULL : part;
}

/* Rows hold operand values, and the trace may be made private at any time. So these are their
 * owner's alone. The last process to leave removes the folder, perhaps just as this one has found
 * it. */
static int create_file(const char *folder, const char *path) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        mkdir(folder, S_IRWXU);
        int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (file >= 0) {
            /* Where a file system copies on write, even allocated space can run out. */
            ioctl(file, FS_IOC_SETFLAGS, &(int){FS_NOCOW_FL});
        }
        if (file >= 0 || errno != ENOENT) {
            return file;
        }
    }
    return -1;
}

static void add_file_name(Path *path, pid_t pid) {
    path_add(path, "/");
    path_add(path, digits_of((uint64_t)pid).text);
}

void live_open(Live *live, const char *trace, uint64_t process, Span row, off_t row_at) {
    Path name = {0};
    Text folder = {0};
    Text path = {0};
    path_add(&name, trace);
    turn_into_live_folder(&name);
    text_add(&folder, name.text);
    add_file_name(&name, getpid());
    text_add(&path, name.text);
    int file =
        name.is_too_long || folder.failed || path.failed ? -1 : create_file(folder.data, path.data);
    if (file < 0) {
        text_free(&folder);
        text_free(&path);
        return;
    }
    live->path = path.data;
    live->folder = folder.data;
    LiveHeader *header = map_part(file, 0, sizeof *header, LIVE_HEADER_BYTES);
    close(file);
    if (!header) {
        live_remove(live);
        return;
    }
    *header = (LiveHeader){.process = process,
                           .row_at = (uint64_t)row_at,
                           .row_length = row.length,
                           .row_hash = fingerprint_bytes(0, row),
                           .run = settings.run,
                           .program = is_first_process() ? 0 : own_program(),
                           .pid = (uint64_t)getpid(),
                           .pid_space = own_pid_space()};
    atomic_thread_fence(memory_order_release);
    header->layout = LIVE_LAYOUT;
    live->header = header;
}

RowBuffer *live_add_buffer(Live *live) {
    int file = live->header != &live->unshared_header ? open(live->path, O_RDWR | O_CLOEXEC) : -1;
    RowBuffer *buffer = NULL;
    if (file >= 0) {
        off_t offset = LIVE_HEADER_BYTES + (off_t)live->buffer_count++ * LIVE_BUFFER_BYTES;
        buffer = map_part(file, offset, LIVE_BUFFER_BYTES, LIVE_BUFFER_BYTES);
        close(file);
    }
    if (!buffer) {
        live->header->lacks_calls = true;
    }
    return buffer ? buffer : map_private(NULL, LIVE_BUFFER_BYTES);
}

void live_free_buffer(RowBuffer *buffer) {
    munmap(buffer, LIVE_BUFFER_BYTES);
}

void live_begin_write(Live *live) {
    LiveHeader *header = live->header;
    header->is_writing = true;
    for (unsigned waits = 0; header->worker_state == WORKER_BEING_STOPPED;) {
        header->is_writing = false;
        if (!keep_waiting(&waits)) {
            header->worker_state = WORKER_RUNNING;
        }
        header->is_writing = true;
    }
}

void live_end_write(Live *live) {
    live->header->is_writing = false;
}

void live_remove(Live *live) {
    if (live->path) {
        unlink(live->path);
        rmdir(live->folder);
    }
}

void live_abandon(Live *live) {
    if (live->header != &live->unshared_header) {
        munmap(live->header, LIVE_HEADER_BYTES);
    }
    live->header = &live->unshared_header;
}

/* The fork may have come from inside a call, whose recording goes on. */
void live_abandon_buffer(RowBuffer *buffer) {
    map_private(buffer, LIVE_BUFFER_BYTES);
}

/* NULL unless the process is a worker of this run, with the same program. */
static LiveHeader *map_worker(pid_t pid, bool alternative) {
    Path path = {0};
    add_path_of_process(&path, pid, alternative);
    turn_into_live_folder(&path);
    add_file_name(&path, pid);
    int file = open(path.text, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0) {
        return NULL;
    }
    LiveHeader seen;
    bool is_worker = pread(file, &seen, sizeof seen, 0) == sizeof seen &&
                     seen.layout == LIVE_LAYOUT && seen.run == settings.run && seen.program != 0 &&
                     seen.program == own_program() && seen.pid_space == own_pid_space();
    void *header =
        is_worker ? mmap(NULL, sizeof seen, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : NULL;
    close(file);
    return header == MAP_FAILED ? NULL : header;
}

typedef struct {
    pid_t pid;
    LiveHeader *header;
} Worker;

static void find_worker(void *context) {
    Worker *worker = context;
    worker->header = map_worker(worker->pid, false);
    worker->header = worker->header ? worker->header : map_worker(worker->pid, true);
}

int live_stop_worker(pid_t pid, int (*send)(pid_t, int)) {
    int host_errno = errno;
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    Worker worker = {pid, NULL};
    run_on_spare_stack(find_worker, &worker);
    LiveHeader *header = worker.header;
    pthread_setcancelstate(cancellation, NULL);
    if (header) {
        has_stopped_workers = true;
        header->worker_state = WORKER_BEING_STOPPED;
        for (unsigned waits = 0; header->is_writing && keep_waiting(&waits);) {
        }
    }
    errno = host_errno;
    int result = send(pid, SIGTERM);
    if (header) {
        header->worker_state = result == 0 ? WORKER_STOPPED : WORKER_RUNNING;
        munmap(header, sizeof *header);
    }
    return result;
}

bool live_has_stopped_workers(void) {
    return has_stopped_workers;
}
