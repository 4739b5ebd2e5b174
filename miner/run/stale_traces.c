#include "miner/run/stale_traces.h"

#include "core/files/run_end.h"
#include "core/files/unwritten.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const RunName *name;
    StringSet own, neighbours;
} StaleTraces;

const char *shown_path(TracePlace place, const char *path) {
    return path + (place.pattern[0] != '/' && place.folder[0] ? strlen(place.folder) + 1 : 0);
}

/* Each rank's launcher sees to its own trace, while the others may already be writing theirs. The
 * first also sees to those that no rank will replace. */
static bool is_up_to(const Launch *launch, const TraceHead *head) {
    if (!launch->rank[0] || strcmp(launch->rank, head->rank_name) == 0) {
        return true;
    }
    return strcmp(launch->rank, "0") == 0 &&
           (!head->rank ||
            (launch->ranks > 0 && strtoull(head->rank_name, NULL, 10) >= launch->ranks &&
             head->ranks != launch->ranks));
}

static bool is_of_a_neighbour(TracePlace place, const TraceHead *head) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    /* A rank is the same rank on any host. */
    return !head->rank && (place_has_code(place, 'p') ||
                           (place_has_code(place, 'h') && strcmp(host, head->host) != 0));
}

/* Whatever its rows say, as when it was copied there. */
static bool has_our_name(const RunName *name, const char *path) {
    Path ours = {0};
    add_trace_path(&ours, name->place, (TraceName){.rank = name->launch.rank});
    return strcmp(path, ours.text) == 0;
}

static void consider(const char *path, void *context) {
    StaleTraces *stale = context;
    const RunName *name = stale->name;
    TraceHead head;
    int trace = trace_open(path, &head);
    if (trace < 0) {
        return;
    }
    /* Commands that share an OPSCOPE_RUN share a trace. */
    if (head.run != name->run && !trace_is_in_use(trace)) {
        if (has_our_name(name, path)) {
            string_set_add(&stale->own, path);
        } else if (trace_is_named(path, name->place, &head) && is_up_to(&name->launch, &head)) {
            string_set_add(is_of_a_neighbour(name->place, &head) ? &stale->neighbours : &stale->own,
                           path);
        }
    }
    close(trace);
}

/* Another launcher may have been quicker, and its program may have started a new trace there. */
static bool move(const char *path) {
    TraceHead head;
    int trace = trace_open(path, &head);
    if (trace < 0) {
        return true;
    }
    trace_hold_off_others(trace);
    rescue_unwritten_rows(path, trace, write);
    bool is_gone = !trace_is_at(trace, path) || trace_is_in_use(trace) || trace_set_aside(path);
    int cause = errno;
    close(trace);
    errno = cause;
    return is_gone;
}

static bool for_all(const StringSet *paths, bool (*step)(const char *), TracePlace place,
                    Error *error) {
    for (size_t i = 0; i < paths->count; i++) {
        if (!step(paths->items[i])) {
            return fail(error,
                        "%s is an earlier run's trace, which would pass for this run's, and it "
                        "cannot get the ending .old: %s. Remove it, or choose another name with -o",
                        shown_path(place, paths->items[i]),
                        errno == EEXIST ? "another file has that name" : strerror(errno));
        }
    }
    return true;
}

bool set_stale_traces_aside(const RunName *name, bool with_neighbours, StringSet *moved,
                            Error *error) {
    StaleTraces stale = {.name = name};
    visit_trace_paths(name->place, "", consider, &stale);
    for (size_t i = 0; with_neighbours && i < stale.neighbours.count; i++) {
        string_set_add(&stale.own, stale.neighbours.items[i]);
    }
    bool done = for_all(&stale.own, trace_can_be_set_aside, name->place, error) &&
                for_all(&stale.neighbours, trace_can_be_set_aside, name->place, error) &&
                for_all(&stale.own, move, name->place, error);
    for (size_t i = 0; done && i < stale.own.count; i++) {
        string_set_add(moved, stale.own.items[i]);
    }
    string_set_free(&stale.own);
    string_set_free(&stale.neighbours);
    return done;
}
