/* The calling thread's Python frames, read without the GIL: taking it back could deadlock, and
 * frames that are waiting for this very call cannot change. */
#ifndef OPSCOPE_SHIM_CALLERS_PYTHON_H
#define OPSCOPE_SHIM_CALLERS_PYTHON_H

#include "core/trace/frame.h"
#include "shim/host/modules.h"
#include "shim/trace/output.h"

typedef struct {
    const struct PythonLayout *layout; /* NULL for none */
    const void *code_type;
    const char *(*thread_state)(void);
    int (*is_finalizing)(void);
    int (*line_at)(const void *code, int offset);
} Interpreter;

/* Fills `interpreter` if the module is a CPython whose structures are known, and leaves a note in
 * the trace if it is any other. Calls the loader. */
void python_find_interpreter(const Module *module, Output *output, Interpreter *interpreter);

/* A digest of the thread's Python call path; 0 where it runs no Python code. */
uint64_t python_path_key(const Interpreter *interpreter);

/* Adds that path by name. False when memory runs out. */
bool python_add_frames(const Interpreter *interpreter, Stack *stack);

#endif
