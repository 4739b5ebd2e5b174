/* libdw, opened at run time so that the shim needs only the C library to load. Its libdwfl layer is
 * not used: that keeps descriptors open in the host, and may ask debuginfod servers. */
#ifndef OPSCOPE_CORE_SYMBOLS_LIBDW_H
#define OPSCOPE_CORE_SYMBOLS_LIBDW_H

#include <elfutils/libdwelf.h>

#define LIBDW_FUNCTIONS(FUNCTION)                                                                  \
    FUNCTION(elf_version)                                                                          \
    FUNCTION(elf_begin)                                                                            \
    FUNCTION(elf_cntl)                                                                             \
    FUNCTION(elf_end)                                                                              \
    FUNCTION(elf_nextscn)                                                                          \
    FUNCTION(elf_getdata)                                                                          \
    FUNCTION(elf_getshdrstrndx)                                                                    \
    FUNCTION(elf_rawfile)                                                                          \
    FUNCTION(elf_strptr)                                                                           \
    FUNCTION(elf_getphdrnum)                                                                       \
    FUNCTION(elf64_getphdr)                                                                        \
    FUNCTION(elf64_getshdr)                                                                        \
    FUNCTION(dwelf_elf_gnu_debuglink)                                                              \
    FUNCTION(dwelf_elf_gnu_build_id)                                                               \
    FUNCTION(dwelf_dwarf_gnu_debugaltlink)                                                         \
    FUNCTION(dwarf_begin_elf)                                                                      \
    FUNCTION(dwarf_end)                                                                            \
    FUNCTION(dwarf_setalt)                                                                         \
    FUNCTION(dwarf_addrdie)                                                                        \
    FUNCTION(dwarf_get_units)                                                                      \
    FUNCTION(dwarf_cu_info)                                                                        \
    FUNCTION(dwarf_ranges)                                                                         \
    FUNCTION(dwarf_child)                                                                          \
    FUNCTION(dwarf_siblingof)                                                                      \
    FUNCTION(dwarf_tag)                                                                            \
    FUNCTION(dwarf_attr_integrate)                                                                 \
    FUNCTION(dwarf_formstring)                                                                     \
    FUNCTION(dwarf_formudata)                                                                      \
    FUNCTION(dwarf_getsrc_die)                                                                     \
    FUNCTION(dwarf_getsrcfiles)                                                                    \
    FUNCTION(dwarf_filesrc)                                                                        \
    FUNCTION(dwarf_linesrc)                                                                        \
    FUNCTION(dwarf_lineno)

typedef struct {
#define MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    LIBDW_FUNCTIONS(MEMBER)
#undef MEMBER
    /* zlib's, which libdw brings along; NULL where it does not. */
    unsigned long (*crc32_z)(unsigned long checksum, const void *bytes, size_t count);
} Libdw;

/* Opens it privately, through the loader. The caller frees the table. NULL where it is missing. */
Libdw *libdw_load(void);

#endif
