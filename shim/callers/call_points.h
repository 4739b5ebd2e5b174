/* What a thread knows about each native path into a thunk, found again without unwinding.
 *
 * A stack pointer and a return address fix where the next return address lies. So known paths form
 * a trie whose nodes each name one stack slot to read, and a look-up costs a load per frame. */
#ifndef OPSCOPE_SHIM_CALLERS_CALL_POINTS_H
#define OPSCOPE_SHIM_CALLERS_CALL_POINTS_H

#include "core/base/map.h"
#include "shim/callers/interpreters.h"
#include "shim/callers/nested_paths.h"

/* Notices when the module at an address has been unloaded. */
typedef struct {
    const void *address;
    uint64_t stamp;
} Guard;

enum { MOST_GUARDS = 4 };

/* What each call needs comes first. */
typedef struct {
    bool nested;         /* made by a BLAS function that is itself being recorded */
    uint64_t checked_at; /* its guards were, by module_loads */
    uint64_t key; /* of the frames that get a name, and of the modules that the path runs through */
    const Interpreter *interpreter; /* whose frames take over where the path ends; or NULL */
    uint64_t naming_key;            /* of the label and the interpreted path of its latest call */
    struct ThreadSite *site;        /* under those; NULL until known */
    Guard guards[MOST_GUARDS];
    size_t guard_count;
    size_t lapack_count; /* of its innermost frames; the outermost of those stands for all */
    size_t step_count;   /* of the frames to check, with those of timed calls */
    size_t count;
    const char *addresses[];
} CallPoint;

static inline bool is_inside_timed_call(const CallPoint *point) {
    return point->step_count > point->count;
}

/* Starts zeroed but for `output`. */
typedef struct {
    Output *output; /* for notes */
    Map nodes;      /* (parent, return address) -> node */
    Map steps;      /* leaf -> the slots and values on the way to it */
    Map points;     /* (callee, addresses) -> CallPoint */
    Map modules;    /* whether each is the user's */
    NestedPaths nested;
} CallPoints;

/* NULL when memory runs out. Valid until the thread's next look-up. */
CallPoint *call_point(CallPoints *points, uint64_t callee_key, Caller caller);

/* As call_point, for a path that goes on through an interpreter's native frames. */
CallPoint *call_point_past_interpreter(CallPoints *points, uint64_t callee_key, Caller caller);

/* For a path that has just been looked up: gives a premise for each of its frames. NULL where those
 * have no fixed places. */
const CallPoint *call_point_premises(CallPoints *points, uint64_t callee_key, Caller caller,
                                     Premise premises[MOST_NATIVE_FRAMES]);

/* Frees all that it knows. */
void call_points_forget(CallPoints *points);

#endif
