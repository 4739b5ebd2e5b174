/* What the shim needs of an interpreter. Each has a file that implements this.
 *
 * None evaluates anything, allocates in the interpreter, or reads another thread's frames. */
#ifndef OPSCOPE_SHIM_CALLERS_LANGUAGE_H
#define OPSCOPE_SHIM_CALLERS_LANGUAGE_H

#include "core/trace/frame.h"
#include "shim/callers/unwind.h"
#include "shim/host/scope.h"

enum { MOST_INTERPRETED_FRAMES = 128, MOST_PATH_PREMISES = 256 };

typedef struct {
    size_t count;
    Premise items[MOST_PATH_PREMISES];
} PathPremises;

/* `state` is the language's own, of `state_bytes`. All but the keys run on a slow path. */
typedef struct {
    const char *name;   /* for people */
    const char *symbol; /* that only the interpreter's own module defines */
    /* Part of the name of a function that is on the stack of the interpreter's thread alone. NULL
     * where any thread can be asked for its frames. */
    const char *evaluator;
    size_t state_bytes;
    /* Fills in the state. False where this version's layout is not known; it may then add the
     * version to `version`. */
    bool (*detect)(const Module *module, void *state, Text *version);
    /* A digest of the calling thread's path; 0 where it runs no code of the language. */
    uint64_t (*path_key)(const void *state);
    /* Where path_key takes blocks from the host's heap: a coarser digest that does not. */
    uint64_t (*coarse_key)(const void *state);
    /* These two may be NULL. The calling thread's path is as before while the first gives the same,
     * and then the premises hold. The second is false where there would be too many. */
    const void *(*innermost_frame)(const void *state);
    bool (*take_premises)(const void *state, PathPremises *premises);
    /* Adds that path by name, and may add a sentence for the reports. False when memory runs out.
     */
    bool (*add_frames)(const void *state, NativeFrames native, Stack *stack, Text *note);
    /* For a language whose frames are native ones: what crosses its generated code. Else NULL. */
    const Unwinder *(*unwinder)(const void *state);
} Language;

extern const Language python_language, r_language, octave_language, julia_language;

/* At an offset in one of the interpreter's structs. */
static inline const char *pointer_at(const char *object, int offset) {
    const char *pointer;
    memcpy(&pointer, object + offset, sizeof pointer);
    return pointer;
}

static inline int32_t integer_at(const char *object, int offset) {
    int32_t integer;
    memcpy(&integer, object + offset, sizeof integer);
    return integer;
}

static inline size_t size_at(const char *object, int offset) {
    return (size_t)pointer_at(object, offset);
}

#endif
