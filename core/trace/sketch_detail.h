/* A sketch as pairs in the trace's `detail` cells. */
#ifndef OPSCOPE_CORE_TRACE_SKETCH_DETAIL_H
#define OPSCOPE_CORE_TRACE_SKETCH_DETAIL_H

#include "core/base/error.h"
#include "core/content/sketch.h"

/* Part 0 has all but the ends of long series, which go on in later
 * parts, since CSV readers limit the length of a line. Returns whether another part follows. */
bool sketch_encode(const Sketch *sketch, Role role, size_t part, Text *detail);

/* Fills an empty sketch, to be freed even on failure. */
bool sketch_decode(Span detail, Role *role, Sketch *sketch, Error *error);

#endif
