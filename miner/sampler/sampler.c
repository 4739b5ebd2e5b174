#include "miner/sampler/sampler.h"

#include "core/machine/machine.h"
#include "core/trace/detail.h"
#include "core/trace/trace.h"
#include "miner/base/memory.h"
#include "miner/sampler/functions.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of all the sampled time. A lesser file is not worth opening, nor a lesser function a row. */
static const double LEAST_FILE_SHARE = 0.002, LEAST_FUNCTION_SHARE = 0.0001;

static void *read_events(void *context) {
    Sampler *sampler = context;
    for (bool goes_on = true; goes_on;) {
        goes_on = events_wait(sampler->events, sampler->stop);
        events_read(sampler->events, !goes_on, code_times_add, &sampler->times);
    }
    code_times_finish(&sampler->times);
    return NULL;
}

int sampling_refusal(void) {
    int descriptor = events_prepare();
    return descriptor < 0 ? errno : close(descriptor);
}

void sampler_start(Sampler *sampler, pid_t program) {
    sampler->began = calendar_ns();
    sampler->stop = eventfd(0, EFD_CLOEXEC);
    sampler->events = sampler->stop >= 0 ? events_open(program) : NULL;
    sampler->refusal =
        sampler->events ? pthread_create(&sampler->reader, NULL, read_events, sampler) : errno;
}

void sampler_stop(Sampler *sampler) {
    if (sampler->refusal == 0) {
        eventfd_write(sampler->stop, 1);
        pthread_join(sampler->reader, NULL);
        sampler->includes_kernel = events_include_kernel(sampler->events);
    }
    if (sampler->events) {
        events_close(sampler->events);
    }
    if (sampler->stop >= 0) {
        close(sampler->stop);
    }
}

static void add_row(Text *rows, RowKind kind, Text *detail) {
    text_add_row(rows, &(TraceRow){.kind = kind, .detail = text_span(detail)});
    text_free(detail);
}

typedef struct {
    Text *rows;
    double least_ns;
    double lesser_ns; /* of the file's functions so far */
} RowWriter;

/* The lesser functions go with the places that have no name, which come last. */
static void add_function(const CodeFile *file, const char *name, double ns, double loop_ns,
                         void *context) {
    RowWriter *writer = context;
    if (name[0] && ns < writer->least_ns) {
        writer->lesser_ns += ns;
        return;
    }
    ns += name[0] ? 0 : writer->lesser_ns;
    if (ns >= 1) {
        Text detail = {0};
        detail_add(&detail, "library", file->path);
        detail_add(&detail, "function", name);
        detail_add_number(&detail, "time", (uint64_t)ns);
        if (loop_ns >= 1) {
            detail_add_number(&detail, "loop", (uint64_t)loop_ns);
        }
        add_row(writer->rows, ROW_PROFILE, &detail);
    }
}

/* Layered file systems give other inodes than the mappings have. */
static bool is_unchanged(const CodeFile *file, uint64_t began) {
    struct stat status;
    return stat(file->path, &status) == 0 && S_ISREG(status.st_mode) &&
           (status.st_ino == file->inode || (uint64_t)status.st_ctime < began / 1000 / NS_PER_MS);
}

void sampler_add_rows(const Sampler *sampler, Text *rows) {
    Text detail = {0};
    if (sampler->refusal) {
        detail_add(&detail, "refused", strerror(sampler->refusal));
        add_row(rows, ROW_PROFILE, &detail);
        return;
    }
    Machine machine = machine_survey("");
    machine_encode(&machine, &detail);
    add_row(rows, ROW_MACHINE, &detail);
    detail_add_number(&detail, "kernel", sampler->includes_kernel);
    add_row(rows, ROW_PROFILE, &detail);
    const CodeTimes *times = &sampler->times;
    Libdw *dw = times->ns > 0 ? libdw_load() : NULL;
    for (MapEntry *entry = NULL; (entry = map_next(&times->files, entry));) {
        const CodeFile *file = entry->pointer;
        bool is_named =
            file->ns >= LEAST_FILE_SHARE * times->ns && is_unchanged(file, sampler->began);
        if (file->ns > 0) {
            visit_functions(is_named ? dw : NULL, file, add_function,
                            &(RowWriter){rows, LEAST_FUNCTION_SHARE * times->ns, 0});
        }
    }
    free(dw);
}

void sampler_free(Sampler *sampler) {
    code_times_free(&sampler->times);
}
