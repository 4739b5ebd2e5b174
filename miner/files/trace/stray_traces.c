#include "miner/files/trace/stray_traces.h"

#include "core/base/file.h"
#include "core/content/fingerprint.h"
#include "core/files/trace_file.h"
#include "miner/base/units.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char *path;
    TraceHead head;
    uint64_t ended;
    uint64_t stem; /* equal for the files that one OPSCOPE_TRACE gives */
} TraceInput;

/* Where the path has this rank for the last time, as a number of its own; empty at its end if
 * nowhere. */
static Span find_rank(const char *path, uint64_t rank) {
    Span found = {path + strlen(path), 0};
    for (const char *start = path; *start; start++) {
        size_t most =
            start > path && isdigit((unsigned char)start[-1]) ? 0 : strspn(start, "0123456789.");
        for (size_t length = 1; length <= most; length++) {
            Span part = {start, length};
            if (!isdigit((unsigned char)start[length]) && fingerprint_bytes(0, part) == rank) {
                found = part;
            }
        }
    }
    return found;
}

/* The path without its rank. The caller frees it. */
static char *unranked(const char *path, uint64_t rank) {
    Span part = find_rank(path, rank);
    size_t before = (size_t)(part.data - path);
    Text stem = {0};
    text_append(&stem,
                (Span){path, before - (part.length > 0 && before > 0 && path[before - 1] == '.')});
    text_add(&stem, part.data + part.length);
    return text_release(&stem);
}

static uint64_t stem_of(const char *path, uint64_t rank) {
    char *stem = unranked(path, rank);
    uint64_t digest = fingerprint_bytes(0, span_of(stem));
    free(stem);
    return digest;
}

static bool look_at(const char *path, TraceInput *input) {
    int descriptor = open_regular_file(path, O_RDONLY);
    if (descriptor < 0) {
        return false;
    }
    *input = (TraceInput){.path = path, .head = trace_head(descriptor)};
    input->ended = trace_last_time(descriptor, &input->head);
    input->stem = stem_of(path, input->head.rank);
    close(descriptor);
    return input->head.began > 0;
}

/* Each rank takes itself for a run, unless its launcher ran under the shim. */
static bool may_be_one_run(const TraceHead *a, const TraceHead *b) {
    return a->run == b->run ||
           (a->rank && b->rank && a->rank != b->rank && a->job == b->job && a->ranks == b->ranks);
}

static bool is_left_over(const TraceInput *earlier, const TraceInput *later) {
    const TraceHead *old = &earlier->head;
    const TraceHead *new = &later->head;
    if (earlier->stem != later->stem || old->rank == new->rank || old->run == new->run ||
        earlier->ended >= new->began) {
        return false;
    }
    if (!old->rank || !new->rank) {
        return old->program == new->program;
    }
    /* Where the launcher names no job: the later one has replaced a trace, and this has not. */
    return !may_be_one_run(old, new) || (old->job == 0 && old->generation < new->generation);
}

/* What a job's script computes outside its ranks goes to a file that trace.*.csv misses. */
static void note_serial_part(const TraceInput *inputs, size_t count, StringSet *notes) {
    for (size_t i = 0; i < count; i++) {
        if (!inputs[i].head.rank) {
            return;
        }
    }
    char *path = unranked(inputs->path, inputs->head.rank);
    TraceInput serial;
    if (look_at(path, &serial) && !serial.head.rank && serial.head.run == inputs->head.run) {
        string_set_format(notes, "%s holds more work of this run, and was not given.", path);
    }
    free(path);
}

void find_stray_traces(char *const *paths, size_t count, StringSet *gaps, StringSet *notes) {
    TraceInput *inputs = allocate(count, sizeof *inputs);
    size_t traces = 0;
    for (size_t i = 0; i < count && count > 1; i++) {
        traces += look_at(paths[i], &inputs[traces]);
    }
    size_t runs = 0;
    for (size_t i = 0; i < traces; i++) {
        bool is_first = true;
        const TraceInput *successor = NULL;
        for (size_t j = 0; j < traces; j++) {
            is_first &= j >= i || !may_be_one_run(&inputs[i].head, &inputs[j].head);
            successor = !successor && is_left_over(&inputs[i], &inputs[j]) ? &inputs[j] : successor;
        }
        runs += is_first;
        if (successor) {
            string_set_format(
                gaps,
                "%s is left from an earlier run than %s. Remove it, or give it another "
                "name to add the two runs up.",
                inputs[i].path, successor->path);
        }
    }
    if (traces > 0 && notes) {
        note_serial_part(inputs, traces, notes);
    }
    if (runs > 1 && notes) {
        string_set_format(notes, "The traces are of %s different runs, which are added up.",
                          show_count(runs).text);
    }
    free(inputs);
}
