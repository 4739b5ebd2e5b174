#include "shim/callers/call_points.h"

#include "core/base/mix.h"
#include "shim/blas/vendors.h"
#include "shim/host/modules.h"
#include "shim/host/slow_path.h"

#include <stdlib.h>

/* Recursion and alloca can make paths without end; past these, a thread starts afresh. */
enum { MOST_NODES = 16384, MOST_POINTS = 2048 };

typedef struct Node {
    uintptr_t value;       /* what the parent's slot held */
    const uintptr_t *slot; /* the next to read; NULL where the path ends or cannot be followed */
    struct Node *latest;   /* the child that was taken last */
    struct Node *leaf;     /* of a root: where its latest path ended */
    CallPoint *point;
    bool varies;          /* the next slot is not always the same, as behind alloca */
    const Premise *steps; /* of a leaf: the way from the root, one for each of its point's frames */
    const Premise *steps_end;
} Node;

typedef struct {
    uint64_t callee_key;
    Caller caller;
    bool past_interpreter;
} Query;

static uint64_t root_key(const Query *query) {
    return nonzero(query->callee_key + query->past_interpreter + (uintptr_t)query->caller.frame +
                   ((uintptr_t)query->caller.return_address << 24));
}

static uint64_t child_key(const Node *parent, uintptr_t value) {
    return nonzero(mix((uintptr_t)parent, value));
}

/* Unlike the trie's, these loads need not wait for each other. */
static inline bool is_on_path(const Node *leaf) {
    return premises_hold(leaf->steps, leaf->steps_end);
}

__attribute__((noinline)) static CallPoint *follow_trie(const CallPoints *points, Node *root) {
    Node *node = root;
    while (node && node->slot) {
        uintptr_t value = read_slot(node->slot);
        if (!node->latest || node->latest->value != value) {
            const MapEntry *child = map_find(&points->nodes, child_key(node, value));
            node->latest = child ? child->pointer : NULL;
        }
        node = node->latest;
    }
    if (!node || !node->point) {
        return NULL;
    }
    root->leaf = node;
    return node->point;
}

static void add_to_trie(CallPoints *points, const Query *query, const NativePath *path,
                        CallPoint *point) {
    Node *root = map_block(&points->nodes, root_key(query), sizeof *root);
    if (!root) {
        return;
    }
    root->leaf = NULL; /* its way may turn out to vary */
    Node *node = root;
    for (size_t i = 0; node && i < point->step_count; i++) {
        node->varies |= !path->slots[i] || (node->slot && node->slot != path->slots[i]);
        node->slot = node->varies ? NULL : path->slots[i];
        if (node->varies) {
            return;
        }
        uintptr_t value = read_slot(node->slot);
        node = map_block(&points->nodes, child_key(node, value), sizeof *node);
        if (node) {
            node->value = value;
        }
    }
    Premise *steps = node ? map_block(&points->steps, (uintptr_t)node,
                                      (point->step_count + PREMISE_BATCH) * sizeof *steps)
                          : NULL;
    if (steps) {
        for (size_t i = 0; i < point->step_count; i++) {
            steps[i] = premise_at(path->slots[i]);
        }
        node->steps = steps;
        node->steps_end = premises_pad(steps, point->step_count);
        node->point = point;
    }
}

static inline bool is_current(CallPoint *point) {
    uint64_t loads = atomic_load_explicit(&module_loads, memory_order_acquire);
    for (size_t i = 0; point->checked_at != loads && i < point->guard_count; i++) {
        if (module_stamp(point->guards[i].address) != point->guards[i].stamp) {
            return false;
        }
    }
    point->checked_at = loads;
    return true;
}

/* A module beyond the limit can only leave a stale name behind. */
static void guard(CallPoint *point, const void *address) {
    const Module *module = module_at(address);
    if (!module || module_is_permanent(module) || point->guard_count == MOST_GUARDS) {
        return;
    }
    uint64_t stamp = module_stamp(address);
    for (size_t i = 0; i < point->guard_count; i++) {
        if (point->guards[i].stamp == stamp) {
            return;
        }
    }
    point->guards[point->guard_count++] = (Guard){address, stamp};
    point->key = nonzero(mix(point->key, stamp));
}

/* Where a path ends early: at the shim's own frames, or where an interpreter's take over. */
typedef struct {
    size_t count;
    bool nested;
    const Interpreter *interpreter;
} PathEnd;

static PathEnd find_end(const Query *query, const NativePath *path, Output *output) {
    PathEnd end = {0};
    const Module *module = NULL;
    while (end.count < path->count && !end.nested && !end.interpreter) {
        if (path->addresses[end.count] == timed_return) {
            end.count++;
            continue;
        }
        const Module *previous = module;
        module = module_at(path->addresses[end.count++] - 1);
        end.nested = module == shim_module();
        if (module && module != previous && !end.nested && !query->past_interpreter) {
            end.interpreter = interpreter_in(module, path, output);
        }
    }
    /* An interpreter may have wrapped routines itself, as R has. */
    for (size_t i = end.count; end.interpreter && i < path->count; i++) {
        const Module *outer = module_at(path->addresses[i] - 1);
        end.nested = outer == shim_module() && path->addresses[i] != timed_return;
        if (outer != module) {
            break;
        }
    }
    bool is_open = !module || end.count == MOST_NATIVE_FRAMES;
    if (is_open && !end.nested && !end.interpreter && !query->past_interpreter) {
        end.interpreter = interpreter_beyond(path, output);
    }
    return end;
}

/* Leaves out what runs before main or a thread's start function. */
static size_t count_own_frames(const NativePath *path) {
    static const char *const runtime[] = {"libc.so",    "libpthread.so", "ld-linux",
                                          "libasan.so", "libtsan.so",    NULL};
    size_t count = path->count;
    const Module *outermost = module_at(path->addresses[count - 1] - 1);
    if (count > 2 && count < MOST_NATIVE_FRAMES && (!outermost || module_is_program(outermost)) &&
        returns_into(path->addresses[count - 2], runtime)) {
        count--; /* _start */
    }
    while (count > 1 && returns_into(path->addresses[count - 1], runtime)) {
        count--;
    }
    return count;
}

static PathEnd follow_path(const Query *query, NativePath *path, Output *output) {
    /* An interpreter's own frames are many, and slow to cross. Only a few more are needed. */
    enum { FIRST_FRAMES = 20, FURTHER_FRAMES = 6 };
    unwind(&own_unwinder, query->caller, FIRST_FRAMES, path);
    PathEnd end = find_end(query, path, output);
    if (path->count == FIRST_FRAMES && !end.nested &&
        !(end.interpreter && end.count + FURTHER_FRAMES <= path->count)) {
        unwind(&own_unwinder, query->caller, MOST_NATIVE_FRAMES, path);
        end = find_end(query, path, output);
    }
    if (end.interpreter && end.interpreter->language->unwinder) {
        unwind(end.interpreter->language->unwinder(end.interpreter->state), query->caller,
               MOST_NATIVE_FRAMES, path);
        PathEnd whole = find_end(&(Query){.past_interpreter = true}, path, output);
        end = (PathEnd){whole.count, whole.nested, end.interpreter};
    } else if (!end.interpreter && !end.nested) {
        end.count = count_own_frames(path);
    }
    return end;
}

/* One LAPACK routine reaches BLAS by dozens of paths, none of which its caller can change. */
static size_t count_lapack_frames(const CallPoint *point) {
    size_t count = 0;
    while (count < point->count && returns_into_vendor(point->addresses[count])) {
        count++;
    }
    return count;
}

static void take_frames(CallPoint *point, const Query *query, const NativePath *path, PathEnd end) {
    point->nested = end.nested;
    point->interpreter = end.interpreter;
    point->step_count = end.count;
    for (size_t i = 0; i < end.count; i++) {
        point->addresses[point->count] = path->addresses[i];
        point->count += path->addresses[i] != timed_return;
    }
    point->lapack_count = count_lapack_frames(point);
    point->key = query->callee_key + query->past_interpreter;
    for (size_t i = 0; i < point->count; i++) {
        if (i + 1 >= point->lapack_count) {
            point->key = nonzero(mix(point->key, (uintptr_t)point->addresses[i]));
        }
        guard(point, point->addresses[i] - 1);
    }
}

void call_points_forget(CallPoints *points) {
    map_free_with_pointers(&points->nodes);
    map_free_with_pointers(&points->steps);
    map_free_with_pointers(&points->points);
    map_free(&points->modules);
}

static CallPoint *learn(CallPoints *points, const Query *query) {
    NativePath path;
    PathEnd end = follow_path(query, &path, points->output);
    uint64_t key = query->callee_key + query->past_interpreter;
    for (size_t i = 0; i < path.count; i++) {
        key = nonzero(mix(key, (uintptr_t)path.addresses[i]));
    }
    const MapEntry *known = map_find(&points->points, key);
    if ((known && known->pointer && !is_current(known->pointer)) ||
        points->nodes.count > MOST_NODES || points->points.count > MOST_POINTS) {
        call_points_forget(points);
    }
    CallPoint *point = map_block(&points->points, key, sizeof *point + path.count * sizeof(char *));
    if (!point) {
        return NULL;
    }
    if (point->step_count == 0) {
        take_frames(point, query, &path, end);
    }
    add_to_trie(points, query, &path, point);
    return point;
}

/* Apart, so that the usual path does not pay for this one's large frame. */
__attribute__((noinline)) static CallPoint *relearn(CallPoints *points, const Query *query,
                                                    bool stale) {
    SlowPath slow_path = slow_path_enter();
    if (stale) {
        call_points_forget(points);
    }
    CallPoint *point = learn(points, query);
    slow_path_leave(slow_path);
    return point;
}

static inline __attribute__((always_inline)) CallPoint *look_up(CallPoints *points,
                                                                const Query *query) {
    const MapEntry *entry = map_find(&points->nodes, root_key(query));
    Node *root = entry ? entry->pointer : NULL;
    if (!root) {
        return relearn(points, query, false);
    }
    bool is_as_before = root->leaf && is_on_path(root->leaf);
    CallPoint *point = is_as_before ? root->leaf->point : follow_trie(points, root);
    if (!point || !is_current(point)) {
        return relearn(points, query, point != NULL);
    }
    if (point->nested) {
        nested_paths_add(&points->nested, query->caller, root->leaf->steps, point->step_count);
    }
    return point;
}

CallPoint *call_point(CallPoints *points, uint64_t callee_key, Caller caller) {
    return look_up(points, &(Query){callee_key, caller, false});
}

CallPoint *call_point_past_interpreter(CallPoints *points, uint64_t callee_key, Caller caller) {
    return look_up(points, &(Query){callee_key, caller, true});
}

const CallPoint *call_point_premises(CallPoints *points, uint64_t callee_key, Caller caller,
                                     Premise premises[MOST_NATIVE_FRAMES]) {
    const MapEntry *entry = map_find(&points->nodes, root_key(&(Query){callee_key, caller, false}));
    const Node *leaf = entry && entry->pointer ? ((const Node *)entry->pointer)->leaf : NULL;
    if (!leaf || !is_on_path(leaf)) {
        return NULL;
    }
    memcpy(premises, leaf->steps, leaf->point->step_count * sizeof *premises);
    return leaf->point;
}
