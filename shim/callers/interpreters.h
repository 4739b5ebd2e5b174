/* Finding the interpreter that a native path runs through. The caller is on a slow path. */
#ifndef OPSCOPE_SHIM_CALLERS_INTERPRETERS_H
#define OPSCOPE_SHIM_CALLERS_INTERPRETERS_H

#include "shim/callers/language.h"
#include "shim/trace/output.h"

/* Never freed. */
typedef struct {
    const Language *language;
    const Module *module;
    void *state;
    char *refusal;   /* why its frames cannot be read, or NULL */
    char *libraries; /* the folder of those that were installed with it */
} Interpreter;

/* NULL where the module is none, or the path is not of its thread. Also NULL, with a note in the
 * trace, for an unknown version. */
const Interpreter *interpreter_in(const Module *module, const NativePath *path, Output *output);

/* For a path that could not be followed to its end, as through generated code: an interpreter
 * that is loaded, if any. */
const Interpreter *interpreter_beyond(const NativePath *path, Output *output);

/* Leaves the host's heap alone. */
static inline uint64_t interpreter_coarse_key(const Interpreter *interpreter) {
    const Language *language = interpreter->language;
    return (language->coarse_key ? language->coarse_key : language->path_key)(interpreter->state);
}

/* In a forked child, where the thread that was looking is gone. */
void interpreters_after_fork(void);

#endif
