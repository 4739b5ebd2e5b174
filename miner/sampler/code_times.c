#include "miner/sampler/code_times.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/base/memory.h"
#include "miner/sampler/known_files.h"

#include <math.h>
#include <stdlib.h>

/* The time that samples share. Each busy thread has several in it. */
enum { STEP_NS = 8 * SAMPLE_PERIOD_NS };

typedef struct {
    uint64_t start, end, file_offset;
    CodeFile *file;
} Mapping;

typedef struct {
    Mapping *items; /* a later one hides those before it */
    size_t count;
} Mappings;

typedef struct PlacedSample {
    CodeFile *file;
    uint64_t offset;
    bool is_pooled;
} PlacedSample;

static CodeFile *file_named(CodeTimes *times, const char *path, uint64_t inode) {
    CodeFile *file =
        map_item(&times->files, nonzero(fingerprint_bytes(inode, span_of(path))), sizeof *file);
    if (!file->path) {
        *file = (CodeFile){.path = copy_string(path), .inode = inode};
    }
    return file;
}

static Mappings *mappings_of(CodeTimes *times, uint32_t process) {
    return map_item(&times->processes, (uint64_t)process + 1, sizeof(Mappings));
}

static void append(Mappings *mappings, Mapping mapping) {
    mappings->items = with_room(mappings->items, mappings->count, sizeof mapping);
    mappings->items[mappings->count++] = mapping;
}

static void forget(Mappings *mappings) {
    free(mappings->items);
    *mappings = (Mappings){0};
}

/* Compilers at run time write to anonymous memory, or to files without a name. */
static void add_mapping(CodeTimes *times, const Event *event) {
    bool has_file = !starts_with(event->path, "//") && !strstr(event->path, " (deleted)") &&
                    (event->path[0] == '/' || strcmp(event->path, "[vdso]") == 0);
    append(mappings_of(times, event->process),
           (Mapping){event->address, event->address + event->length,
                     has_file ? event->file_offset : event->address,
                     has_file ? file_named(times, event->path, event->inode)
                              : file_named(times, GENERATED_CODE, 0)});
}

static void share_step(CodeTimes *times) {
    double left = STEP_NS;
    for (int is_pooled = 0; is_pooled <= 1; is_pooled++) {
        size_t count = 0;
        for (size_t i = 0; i < times->step_count; i++) {
            count += times->step[i].is_pooled == is_pooled;
        }
        double ns = fmin(SAMPLE_PERIOD_NS, left / fmax(1, (double)count));
        for (size_t i = 0; i < times->step_count && ns > 0; i++) {
            const PlacedSample *sample = &times->step[i];
            if (sample->is_pooled == is_pooled) {
                map_entry(&sample->file->ns_by_offset, sample->offset + 1)->real += ns;
                sample->file->ns += ns;
                times->ns += ns;
            }
        }
        left -= ns * (double)count;
    }
    times->step_count = 0;
}

/* A pool's thread waits in the C library, and may never have been seen elsewhere. */
static bool is_pooled(CodeTimes *times, const Event *event, const char *path) {
    static const char *const runtime[] = {"libc.so", "libc-", "libpthread", "[vdso]", NULL};
    if (event->thread == event->process) {
        return false;
    }
    MapEntry *works = map_entry(&times->workers, event->thread);
    if (!file_starts_with_any(path, runtime)) {
        works->number = !is_blas_file(path) && !is_thread_pool_file(path);
    }
    return !works->number;
}

static void add_sample(CodeTimes *times, const Event *event) {
    if (event->time >= times->step_end) {
        share_step(times);
        times->step_end = event->time + STEP_NS - SAMPLE_PERIOD_NS / 2;
    }
    const Mappings *mappings = mappings_of(times, event->process);
    for (size_t i = mappings->count; i-- > 0;) {
        const Mapping *mapping = &mappings->items[i];
        if (mapping->start <= event->address && event->address < mapping->end) {
            times->step = with_room(times->step, times->step_count, sizeof *times->step);
            times->step[times->step_count++] = (PlacedSample){
                mapping->file, event->address - mapping->start + mapping->file_offset,
                is_pooled(times, event, mapping->file->path)};
            return;
        }
    }
}

void code_times_add(const Event *event, void *context) {
    CodeTimes *times = context;
    if (event->kind == EVENT_SAMPLE) {
        add_sample(times, event);
    } else if (event->kind == EVENT_MAPPING) {
        add_mapping(times, event);
    } else if (event->thread == event->process) {
        Mappings *own = mappings_of(times, event->process);
        const Mappings *parents = mappings_of(times, event->parent);
        forget(own);
        for (size_t i = 0; event->kind == EVENT_FORK && i < parents->count; i++) {
            append(own, parents->items[i]);
        }
    }
}

void code_times_finish(CodeTimes *times) {
    share_step(times);
}

void code_times_free(CodeTimes *times) {
    for (MapEntry *entry = NULL; (entry = map_next(&times->files, entry));) {
        CodeFile *file = entry->pointer;
        free(file->path);
        map_free(&file->ns_by_offset);
    }
    for (MapEntry *entry = NULL; (entry = map_next(&times->processes, entry));) {
        forget(entry->pointer);
    }
    map_free_with_pointers(&times->files);
    map_free_with_pointers(&times->processes);
    map_free(&times->workers);
    free(times->step);
}
