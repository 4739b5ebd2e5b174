#include "shim/host/elf_object.h"

#include <string.h>
#include <sys/auxv.h>

#include "core/base/mix.h"

static int read_counts(struct dl_phdr_info *info, size_t size, void *counts) {
    (void)size;
    *(LoaderCounts *)counts = (LoaderCounts){info->dlpi_adds, info->dlpi_subs};
    return 1;
}

LoaderCounts loader_counts(void) {
    LoaderCounts counts = {0};
    dl_iterate_phdr(read_counts, &counts);
    return counts;
}

/* The loader adds the base to these entries, except where they are read-only, as in the vDSO. */
static void *pointer_in(const ElfObject *object, const Elf64_Dyn *entry) {
    return (void *)(entry->d_un.d_ptr + (entry->d_un.d_ptr < object->base ? object->base : 0));
}

static void read_dynamic_section(ElfObject *object) {
    Relocations *data = &object->relocations[0];
    Relocations *calls = &object->relocations[1];
    size_t relative = 0;
    for (const Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        switch (entry->d_tag) {
        case DT_SYMTAB:
            object->symbols = pointer_in(object, entry);
            break;
        case DT_STRTAB:
            object->names = pointer_in(object, entry);
            break;
        case DT_GNU_HASH:
            object->gnu_table = pointer_in(object, entry);
            break;
        case DT_HASH:
            object->sysv_table = pointer_in(object, entry);
            break;
        case DT_RELA:
            data->items = pointer_in(object, entry);
            break;
        case DT_RELASZ:
            data->count = entry->d_un.d_val / sizeof(Elf64_Rela);
            break;
        case DT_RELACOUNT:
            relative = entry->d_un.d_val;
            break;
        case DT_JMPREL:
            calls->items = pointer_in(object, entry);
            break;
        case DT_PLTRELSZ:
            calls->count = entry->d_un.d_val / sizeof(Elf64_Rela);
            break;
        default:
            break;
        }
    }
    if (data->items && relative <= data->count) {
        *data = (Relocations){data->items + relative, data->count - relative};
    }
}

typedef struct {
    size_t wanted, visited;
    ElfObject *object;
} ObjectWalk;

/* Only copies: a fork on another thread would leave the child with this walk's lock taken. */
static int copy_entry(struct dl_phdr_info *info, size_t size, void *state) {
    (void)size;
    ObjectWalk *walk = state;
    if (walk->visited++ != walk->wanted) {
        return 0;
    }
    *walk->object = (ElfObject){.base = info->dlpi_addr,
                                .path = info->dlpi_name,
                                .segments = info->dlpi_phdr,
                                .segment_count = info->dlpi_phnum};
    return 1;
}

size_t elf_object_count(void) {
    ObjectWalk walk = {.wanted = SIZE_MAX};
    dl_iterate_phdr(copy_entry, &walk);
    return walk.visited;
}

bool elf_object_at(size_t index, ElfObject *object) {
    if (!dl_iterate_phdr(copy_entry, &(ObjectWalk){.wanted = index, .object = object})) {
        return false;
    }
    for (size_t i = 0; i < object->segment_count; i++) {
        if (object->segments[i].p_type == PT_DYNAMIC) {
            object->dynamic = (const Elf64_Dyn *)(object->base + object->segments[i].p_vaddr);
        }
    }
    read_dynamic_section(object);
    return true;
}

ElfObject elf_object_of(const struct link_map *module) {
    ElfObject object = {.base = module->l_addr, .path = module->l_name, .dynamic = module->l_ld};
    read_dynamic_section(&object);
    return object;
}

const Elf64_Phdr *elf_segment_at(const ElfObject *object, uintptr_t address) {
    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *segment = &object->segments[i];
        if (segment->p_type == PT_LOAD &&
            address - (object->base + segment->p_vaddr) < segment->p_memsz) {
            return segment;
        }
    }
    return NULL;
}

/* A GNU hash table goes on with its Bloom filter, its buckets, and a hash for each symbol. */
typedef struct {
    uint32_t bucket_count, first_symbol, filter_words, filter_shift;
} GnuHeader;

static inline bool passes_filter(const GnuHeader *header, uint32_t hash) {
    if (header->bucket_count == 0) {
        return false;
    }
    uint64_t word = ((const uint64_t *)(header + 1))[hash / 64 & (header->filter_words - 1)];
    return word >> hash % 64 & word >> (hash >> header->filter_shift) % 64 & 1;
}

/* The first symbol after `previous` that has this hash, or 0. */
static uint32_t next_in_gnu_table(const uint32_t *table, uint32_t hash, uint32_t previous) {
    const GnuHeader *header = (const GnuHeader *)table;
    if (!passes_filter(header, hash)) {
        return 0;
    }
    const uint32_t *buckets =
        (const uint32_t *)((const uint64_t *)(header + 1) + header->filter_words);
    const uint32_t *hashes = buckets + header->bucket_count;
    /* The lowest bit of a stored hash marks the end of its bucket. */
    for (uint32_t index = buckets[hash % header->bucket_count]; index != 0;) {
        uint32_t stored = hashes[index - header->first_symbol];
        if (index > previous && (stored | 1) == (hash | 1)) {
            return index;
        }
        index = stored & 1 ? 0 : index + 1;
    }
    return 0;
}

/* A SysV table has its two lengths, its buckets, then for each symbol the next in its bucket. */
static uint32_t next_in_sysv_table(const uint32_t *table, const char *name, uint32_t previous) {
    uint32_t bucket_count = table[0];
    if (bucket_count == 0) {
        return 0;
    }
    return table[2 + (previous ? bucket_count + previous : pjw_hash(name) % bucket_count)];
}

static uint32_t next_candidate(const ElfObject *object, const char *name, uint32_t previous) {
    if (object->gnu_table) {
        return next_in_gnu_table(object->gnu_table, gnu_hash(name), previous);
    }
    return object->sysv_table ? next_in_sysv_table(object->sysv_table, name, previous) : 0;
}

bool elf_may_export_functions(const ElfObject *object) {
    const GnuHeader *header = (const GnuHeader *)object->gnu_table;
    if (!header) {
        return object->sysv_table != NULL;
    }
    const uint32_t *buckets =
        (const uint32_t *)((const uint64_t *)(header + 1) + header->filter_words);
    const uint32_t *chains = buckets + header->bucket_count;
    for (uint32_t bucket = 0; bucket < header->bucket_count; bucket++) {
        for (uint32_t index = buckets[bucket]; index != 0;
             index = chains[index - header->first_symbol] & 1 ? 0 : index + 1) {
            const Elf64_Sym *symbol = &object->symbols[index];
            if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT) {
                return true;
            }
        }
    }
    return false;
}

bool elf_may_define(const ElfObject *object, uint32_t hash) {
    return object->gnu_table ? passes_filter((const GnuHeader *)object->gnu_table, hash) &&
                                   next_in_gnu_table(object->gnu_table, hash, 0) != 0
                             : object->sysv_table != NULL;
}

Elf64_Sym *elf_next_definition(const ElfObject *object, const char *name,
                               const Elf64_Sym *previous) {
    uint32_t index = previous ? (uint32_t)(previous - object->symbols) : 0;
    while ((index = next_candidate(object, name, index)) != 0) {
        Elf64_Sym *symbol = &object->symbols[index];
        if (symbol->st_shndx != SHN_UNDEF && strcmp(object->names + symbol->st_name, name) == 0) {
            return symbol;
        }
    }
    return NULL;
}

void *elf_value_of(const ElfObject *object, const Elf64_Sym *symbol) {
    uintptr_t address = elf_address_of(object, symbol);
    if (ELF64_ST_TYPE(symbol->st_info) != STT_GNU_IFUNC) {
        return (void *)address;
    }
    return ((void *(*)(unsigned long capabilities))address)(getauxval(AT_HWCAP));
}

const uintptr_t *elf_import(const ElfObject *object, const char *name) {
    for (size_t table = 0; table < RELOCATION_TABLES; table++) {
        for (size_t i = 0; i < object->relocations[table].count; i++) {
            const Elf64_Rela *relocation = &object->relocations[table].items[i];
            const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(relocation->r_info)];
            if (relocation_holds_address(relocation) &&
                strcmp(object->names + symbol->st_name, name) == 0) {
                return (const uintptr_t *)(object->base + relocation->r_offset);
            }
        }
    }
    return NULL;
}

bool relocation_holds_address(const Elf64_Rela *relocation) {
    uint32_t type = ELF64_R_TYPE(relocation->r_info);
#ifdef __x86_64__
    return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64;
#else
    return type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT || type == R_AARCH64_ABS64;
#endif
}
