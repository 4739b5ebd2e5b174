/* Frames and call paths as people read them. */
#ifndef OPSCOPE_CORE_TRACE_FRAME_NAMES_H
#define OPSCOPE_CORE_TRACE_FRAME_NAMES_H

#include "core/trace/frame.h"

/* Printable, without the arguments of C++ templates and the prefixes that Cython adds. */
void frame_add_function(const Frame *frame, Text *name);

/* Likewise, and without the module that gfortran puts before a procedure's name. */
void frame_add_procedure(const Frame *frame, Text *name);

/* "forward model.c:42", "forward app+0x11a9", "solve(K, r) in fit" or "dgesdd_", printable. */
void frame_add_name(const Frame *frame, Text *name);

/* As frame_add_name, but "tune.py:31" for an interpreter's frame, whose file says enough. */
void frame_add_short_name(const Frame *frame, Text *name);

/* The innermost frame that is the user's, or else the innermost. NULL for an empty stack. */
const Frame *stack_headline_frame(const Stack *stack);

/* Names a path by that frame, the library frame that does its work, and up to `callers` of the
 * user's outer frames: "matmul la.c:11 < encode model.c:42", "tune.py:31 via _ridge.py:212".
 * Returns whether the name shows every frame. */
bool stack_add_name(const Stack *stack, size_t callers, Text *name);

#endif
