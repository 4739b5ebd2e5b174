#include "miner/sampler/events.h"

#include "miner/base/memory.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A quarter of what an ordinary user may lock for each processor. */
enum { RING_BYTES = 128 << 10, LONGEST_WAIT_MS = 500 };

struct Events {
    size_t count; /* of processors: an inherited event can be mapped only for one */
    struct pollfd waits[CPU_SETSIZE + 1];
    int descriptors[CPU_SETSIZE];
    struct perf_event_mmap_page *rings[CPU_SETSIZE];
    bool include_kernel;
    Event *pending; /* they own their paths */
    size_t pending_count;
};

static size_t mapped_bytes(void) {
    return (size_t)getpagesize() + RING_BYTES;
}

static int open_event(pid_t process, int processor, bool includes_kernel) {
    struct perf_event_attr wanted = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof wanted,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = SAMPLE_PERIOD_NS,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN,
        .disabled = 1,
        .enable_on_exec = 1,
        .inherit = 1,
        .exclude_kernel = !includes_kernel,
        .exclude_hv = 1,
        /* A chain of one frame is where the program is, or where it has entered the kernel. */
        .exclude_callchain_kernel = 1,
        .sample_max_stack = 1,
        .mmap = 1,
        .mmap2 = 1,
        .task = 1,
        .sample_id_all = 1,
        .use_clockid = 1,
        .clockid = CLOCK_MONOTONIC,
        .watermark = 1,
        .wakeup_watermark = RING_BYTES / 4};
    return (int)syscall(SYS_perf_event_open, &wanted, process, processor, -1, PERF_FLAG_FD_CLOEXEC);
}

int events_prepare(void) {
    struct perf_event_attr wanted = {.type = PERF_TYPE_SOFTWARE,
                                     .size = sizeof wanted,
                                     .config = PERF_COUNT_SW_DUMMY,
                                     .disabled = 1,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1};
    return (int)syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool add_processor(Events *events, pid_t process, int processor) {
    int descriptor = open_event(process, processor, events->include_kernel);
    if (descriptor < 0 && events->count == 0) {
        events->include_kernel = false;
        descriptor = open_event(process, processor, false);
    }
    if (descriptor < 0) {
        return false;
    }
    size_t index = events->count++;
    events->descriptors[index] = descriptor;
    events->waits[index] = (struct pollfd){.fd = descriptor, .events = POLLIN};
    events->rings[index] =
        mmap(NULL, mapped_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return events->rings[index] != MAP_FAILED;
}

Events *events_open(pid_t process) {
    cpu_set_t allowed;
    Events *events = allocate(1, sizeof *events);
    events->include_kernel = true;
    bool is_open = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    for (int processor = 0; is_open && processor < CPU_SETSIZE; processor++) {
        is_open = !CPU_ISSET(processor, &allowed) || add_processor(events, process, processor);
    }
    if (!is_open) {
        int cause = errno;
        events_close(events);
        errno = cause;
    }
    return is_open ? events : NULL;
}

bool events_include_kernel(const Events *events) {
    return events->include_kernel;
}

bool events_wait(Events *events, int stop) {
    struct pollfd *last = &events->waits[events->count];
    *last = (struct pollfd){.fd = stop, .events = POLLIN};
    poll(events->waits, events->count + 1, LONGEST_WAIT_MS);
    for (struct pollfd *wait = events->waits; wait < last; wait++) {
        wait->fd = wait->revents & POLLHUP ? -1 : wait->fd;
    }
    return last->revents == 0;
}

typedef struct {
    struct perf_event_header header;
    uint32_t process, thread;
    uint64_t time, depth;
    uint64_t chain[];
} SampleRecord;

typedef struct {
    struct perf_event_header header;
    uint32_t process, thread;
    uint64_t address, length, file_offset;
    uint64_t device, inode, generation, protection_and_flags;
    char path[];
} MappingRecord;

typedef struct {
    struct perf_event_header header;
    uint32_t process, parent, thread, parent_thread;
    uint64_t time;
} TaskRecord;

static Event sample_of(const SampleRecord *record) {
    uint64_t last = record->depth > 0 ? record->chain[record->depth - 1] : 0;
    return (Event){EVENT_SAMPLE, record->time, record->process, record->thread,
                   .address = last < PERF_CONTEXT_MAX ? last : 0};
}

/* Its time comes last. */
static Event mapping_of(const MappingRecord *record) {
    Event event = {EVENT_MAPPING,
                   .process = record->process,
                   .address = record->address,
                   .length = record->length,
                   .file_offset = record->file_offset,
                   .inode = record->inode,
                   .path = copy_string(record->path)};
    memcpy(&event.time, (const char *)record + record->header.size - sizeof event.time,
           sizeof event.time);
    return event;
}

static Event task_of(const TaskRecord *record) {
    return (Event){record->header.type == PERF_RECORD_FORK ? EVENT_FORK : EVENT_EXIT, record->time,
                   record->process, record->thread, .parent = record->parent};
}

static void keep(Events *events, const void *record) {
    uint32_t type = ((const struct perf_event_header *)record)->type;
    if (type == PERF_RECORD_SAMPLE || type == PERF_RECORD_MMAP2 || type == PERF_RECORD_FORK ||
        type == PERF_RECORD_EXIT) {
        events->pending = with_room(events->pending, events->pending_count, sizeof(Event));
        events->pending[events->pending_count++] = type == PERF_RECORD_SAMPLE  ? sample_of(record)
                                                   : type == PERF_RECORD_MMAP2 ? mapping_of(record)
                                                                               : task_of(record);
    }
}

static void drain(Events *events, struct perf_event_mmap_page *ring) {
    const char *data = (const char *)ring + getpagesize();
    uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
    uint64_t record[(UINT16_MAX + 1) / sizeof(uint64_t)];
    for (uint64_t tail = ring->data_tail, size = 0; tail < head; tail += size) {
        size = ((const struct perf_event_header *)(data + tail % RING_BYTES))->size;
        size_t first =
            RING_BYTES - tail % RING_BYTES < size ? RING_BYTES - tail % RING_BYTES : size;
        memcpy(record, data + tail % RING_BYTES, first);
        memcpy((char *)record + first, data, size - first);
        keep(events, record);
    }
    __atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
}

static int by_time(const void *left, const void *right) {
    uint64_t a = ((const Event *)left)->time;
    uint64_t b = ((const Event *)right)->time;
    return (a > b) - (a < b);
}

void events_read(Events *events, bool is_last, EventHandler *handle, void *context) {
    /* One ring may get an event while another is being read. */
    uint64_t settled = is_last ? UINT64_MAX : clock_ns() - NS_PER_MS;
    for (size_t i = 0; i < events->count; i++) {
        drain(events, events->rings[i]);
    }
    Event *pending = events->pending;
    if (!pending) {
        return;
    }
    qsort(pending, events->pending_count, sizeof *pending, by_time);
    size_t done = 0;
    for (; done < events->pending_count && pending[done].time <= settled; done++) {
        handle(&pending[done], context);
        free((char *)pending[done].path);
    }
    events->pending_count -= done;
    memmove(pending, pending + done, events->pending_count * sizeof *pending);
}

void events_close(Events *events) {
    for (size_t i = 0; i < events->count; i++) {
        if (events->rings[i] != MAP_FAILED) {
            munmap(events->rings[i], mapped_bytes());
        }
        close(events->descriptors[i]);
    }
    free(events->pending);
    free(events);
}
