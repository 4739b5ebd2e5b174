/* Finding and opening a module's symbols and debug information. */
#ifndef OPSCOPE_CORE_SYMBOLS_DEBUG_FILE_H
#define OPSCOPE_CORE_SYMBOLS_DEBUG_FILE_H

#include "core/base/text.h"
#include "core/symbols/libdw.h"

typedef struct {
    Elf *elf;     /* NULL where the module's file cannot be read */
    Dwarf *dwarf; /* NULL where its debug information cannot, or not all of it */
    /* The part that dwz has moved to a file of its own. */
    Elf *shared_elf;
    Dwarf *shared_dwarf;
} DebugFile;

/* Neither keeps a descriptor open, and their data is mapped privately. The second looks in the
 * system's folder of debug files, for a build id in hexadecimal. */
DebugFile debug_file_open(const Libdw *dw, const char *path, bool is_program);
DebugFile debug_file_installed(const Libdw *dw, const char *build_id);

/* For symbols alone, which are much quicker to open: a file, and the system's debug file for one.
 * NULL where there is none. The caller ends them. */
Elf *elf_file_open(const Libdw *dw, const char *path);
Elf *elf_file_installed(const Libdw *dw, Elf *elf);

/* In hexadecimal; nothing where it has none. */
void debug_file_add_build_id(const Libdw *dw, const DebugFile *file, Text *text);

void debug_file_close(const Libdw *dw, DebugFile file);

#endif
