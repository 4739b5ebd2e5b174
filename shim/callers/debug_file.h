/* Finding and opening a module's symbols and debug information. */
#ifndef OPSCOPE_SHIM_CALLERS_DEBUG_FILE_H
#define OPSCOPE_SHIM_CALLERS_DEBUG_FILE_H

#include "shim/callers/libdw.h"
#include "shim/host/modules.h"

typedef struct {
    Elf *elf;     /* NULL where the module's file cannot be read */
    Dwarf *dwarf; /* NULL where its debug information cannot, or not all of it */
    /* The part that dwz has moved to a file of its own. */
    Elf *shared_elf;
    Dwarf *shared_dwarf;
} DebugFile;

/* Never closed, and keeps no descriptor open. Its data is mapped privately. NULL
 * when memory runs out. */
DebugFile *debug_file_open(const Libdw *dw, const Module *module);

#endif
