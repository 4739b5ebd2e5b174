/* A loaded object's symbols and relocations, read in memory as the loader reads them. Nothing here
 * allocates, so it works before any constructor has run. The caller keeps the object loaded. */
#ifndef OPSCOPE_SHIM_HOST_ELF_OBJECT_H
#define OPSCOPE_SHIM_HOST_ELF_OBJECT_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const Elf64_Rela *items;
    size_t count;
} Relocations;

enum { RELOCATION_TABLES = 2 };

typedef struct {
    uintptr_t base;   /* what the loader added to its addresses */
    const char *path; /* empty for the program */
    const Elf64_Phdr *segments;
    size_t segment_count;
    const Elf64_Dyn *dynamic;
    Elf64_Sym *symbols;
    const char *names;
    const uint32_t *gnu_table, *sysv_table;
    Relocations relocations[RELOCATION_TABLES]; /* without the relative ones that come first */
} ElfObject;

typedef struct {
    uint64_t loads, unloads; /* so far, in all namespaces */
} LoaderCounts;

LoaderCounts loader_counts(void);

/* The objects of the shim's namespace, in the order of loading. False past the last. */
size_t elf_object_count(void);
bool elf_object_at(size_t index, ElfObject *object);

/* One without segments, in any namespace. */
ElfObject elf_object_of(const struct link_map *module);

/* The loaded segment around an address, or NULL. */
const Elf64_Phdr *elf_segment_at(const ElfObject *object, uintptr_t address);

static inline uint32_t gnu_hash_add(uint32_t hash, const char *text) {
    for (; *text; text++) {
        hash = hash * 33 + (unsigned char)*text;
    }
    return hash;
}

static inline uint32_t gnu_hash(const char *name) {
    return gnu_hash_add(5381, name);
}

/* False only where it surely exports none, as most programs do not. */
bool elf_may_export_functions(const ElfObject *object);

/* Rules out nearly all names that the object lacks, by their GNU hash alone. */
bool elf_may_define(const ElfObject *object, uint32_t hash);

/* The definitions of a name in all its versions: the first for NULL, and NULL after the last. */
Elf64_Sym *elf_next_definition(const ElfObject *object, const char *name,
                               const Elf64_Sym *previous);

static inline uintptr_t elf_address_of(const ElfObject *object, const Elf64_Sym *symbol) {
    return object->base + symbol->st_value;
}

/* As dlsym gives it: an indirect function's symbol is that of the resolver that picks it. */
void *elf_value_of(const ElfObject *object, const Elf64_Sym *symbol);

/* The word through which the object calls a function by name, or NULL. */
const uintptr_t *elf_import(const ElfObject *object, const char *name);

/* Whether the loader has put a symbol's address in the word that the relocation names. */
bool relocation_holds_address(const Elf64_Rela *relocation);

#endif
