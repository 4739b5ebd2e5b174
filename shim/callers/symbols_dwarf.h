/* Function, file and line from a module's file, through libdw. */
#ifndef OPSCOPE_SHIM_CALLERS_SYMBOLS_DWARF_H
#define OPSCOPE_SHIM_CALLERS_SYMBOLS_DWARF_H

#include "core/trace/frame.h"

typedef struct Libdw Libdw;
typedef struct DebugFile DebugFile;

/* Opens libdw privately. Where it is missing, says so once and returns NULL. Calls the loader. */
const Libdw *libdw_open(void);

/* Never closed, and keeps no descriptor open. NULL when memory runs out. */
DebugFile *debug_file_open(const Libdw *libdw, const char *path, bool is_program);

/* Adds the frames at `place.offset`, inlined ones first, or none if the file has no name for it. */
void debug_file_add_frames(const Libdw *libdw, DebugFile *file, FrameSource place, Stack *stack);

#endif
