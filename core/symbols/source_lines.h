/* Function, file and line from a module's debug information. */
#ifndef OPSCOPE_CORE_SYMBOLS_SOURCE_LINES_H
#define OPSCOPE_CORE_SYMBOLS_SOURCE_LINES_H

#include "core/symbols/debug_file.h"
#include "core/trace/frame.h"

/* Adds the frames at `place.offset`, inlined ones first, or none if the file has no name for it. */
void add_source_frames(const Libdw *dw, const DebugFile *file, FrameSource place, Stack *stack);

#endif
