/* A linker that discards a function keeps its debug information, and lets it start at address 0 or
 * 1. If it is long enough it then seems to cover live code, so all that starts there is ignored. */
#include "core/symbols/source_lines.h"

#include "core/symbols/function_symbols.h"

#include <dwarf.h>
#include <sys/auxv.h>
#include <sys/mman.h>

enum { DISCARDED_BELOW = 2 };

static bool name_if_around(const Elf64_Sym *symbol, const SymbolTable *table, void *context) {
    FrameSource *place = context;
    if (place->offset - symbol->st_value < symbol->st_size) {
        place->function = symbol_name(table, symbol);
    }
    return !place->function;
}

static const char *string_of(const Libdw *dw, Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dw->dwarf_formstring(dw->dwarf_attr_integrate(die, name, &attribute));
}

static uint64_t number_of(const Libdw *dw, Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dw->dwarf_formudata(dw->dwarf_attr_integrate(die, name, &attribute), &number);
    return number;
}

/* A C++ linkage name has the class and namespace, which the plain name lacks. */
static const char *function_name(const Libdw *dw, Dwarf_Die *function) {
    const char *linkage = string_of(dw, function, DW_AT_linkage_name);
    return linkage && strncmp(linkage, "_Z", 2) == 0 ? linkage
                                                     : string_of(dw, function, DW_AT_name);
}

static void push_with_folder(Stack *stack, FrameSource frame, const char *folder) {
    Text path = {0};
    if (frame.file && frame.file[0] != '/' && folder && folder[0] == '/') {
        text_format(&path, "%s/%s", folder, frame.file);
        frame.file = text_string(&path);
    }
    stack_push(stack, frame);
    text_free(&path);
}

static bool covers(const Libdw *dw, Dwarf_Die *die, uint64_t offset) {
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t next = 0; (next = dw->dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        if (start >= DISCARDED_BELOW && start <= offset && offset < end) {
            return true;
        }
    }
    return false;
}

static bool find_unit(const Libdw *dw, Dwarf *dwarf, uint64_t offset, Dwarf_Die *unit) {
    if (dw->dwarf_addrdie(dwarf, offset, unit) && covers(dw, unit, offset)) {
        return true;
    }
    /* clang writes no address index. */
    for (Dwarf_CU *next = NULL;
         dw->dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL) == 0;) {
        if (covers(dw, unit, offset)) {
            return true;
        }
    }
    return false;
}

static const Elf_Data *line_section(const Libdw *dw, Elf *elf) {
    size_t names = 0;
    dw->elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = dw->elf_nextscn(elf, section));) {
        const Elf64_Shdr *header = dw->elf64_getshdr(section);
        const char *name = header ? dw->elf_strptr(elf, names, header->sh_name) : NULL;
        if (name && (strcmp(name, ".debug_line") == 0 || strcmp(name, ".zdebug_line") == 0)) {
            return dw->elf_getdata(section, NULL);
        }
    }
    return NULL;
}

/* libdw sorts a unit's lines by address, and nothing then tells a discarded function's from the
 * rest. So before it reads them, each instruction "set the address to 0" gets one that no code
 * has. False where the lines cannot be trusted. */
static bool move_discarded_lines(const Libdw *dw, Elf *elf, Dwarf_Die *unit) {
    static const char set_address_0[3 + sizeof(uint64_t)] = {0, 9, DW_LNE_set_address};
    const Elf_Data *section = line_section(dw, elf);
    uint64_t start = number_of(dw, unit, DW_AT_stmt_list);
    uint32_t length;
    if (!section || !section->d_buf || start + sizeof length > section->d_size) {
        return false;
    }
    uintptr_t page = getauxval(AT_PAGESZ);
    char *at = (char *)section->d_buf + start;
    memcpy(&length, at, sizeof length);
    size_t room = section->d_size - start;
    const char *end = at + (sizeof length + length < room ? sizeof length + length : room);
    while ((at = memmem(at, (size_t)(end - at), set_address_0, sizeof set_address_0))) {
        at += sizeof set_address_0;
        if (mprotect((void *)((uintptr_t)(at - 1) & -page), page, PROT_READ | PROT_WRITE) != 0) {
            return false;
        }
        at[-1] = 0x40;
    }
    return true;
}

enum { MOST_NESTING = 128 };

/* The functions around an address, outermost first. */
typedef struct {
    Dwarf_Die functions[MOST_NESTING];
    size_t count;
} Scopes;

static bool may_hold_functions(int tag) {
    return tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_subprogram ||
           tag == DW_TAG_lexical_block || tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
}

/* dwarf_getscopes misses functions that are nested in others by name only: OpenMP regions,
 * lambdas and Fortran's contained procedures. */
static void find_scopes(const Libdw *dw, Dwarf_Die *unit, uint64_t offset, Scopes *scopes) {
    Dwarf_Die path[MOST_NESTING];
    size_t depth = dw->dwarf_child(unit, &path[0]) == 0;
    size_t floor = 0; /* the search stays inside the innermost scope that has the address */
    while (depth > floor) {
        Dwarf_Die *die = &path[depth - 1];
        int tag = dw->dwarf_tag(die);
        bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        /* The parts of a discarded function need not start at 0 themselves. */
        bool may_enclose = tag == DW_TAG_subprogram ||
                           (scopes->count > 0 && (is_function || tag == DW_TAG_lexical_block));
        bool encloses = may_enclose && covers(dw, die, offset);
        if (encloses) {
            floor = depth;
            scopes->functions[scopes->count] = *die;
            scopes->count += is_function;
        }
        if ((encloses || may_hold_functions(tag)) && depth + 1 < MOST_NESTING &&
            dw->dwarf_child(die, &path[depth]) == 0) {
            depth++;
            continue;
        }
        while (depth > floor && dw->dwarf_siblingof(&path[depth - 1], &path[depth - 1]) != 0) {
            depth--;
        }
    }
}

/* With split DWARF the unit is a skeleton, and its functions are in another file. False where
 * that is missing: a line alone could be that of an inlined function, under its caller's name. */
static bool find_functions(const Libdw *dw, Dwarf_Die *unit, uint64_t offset, Scopes *scopes) {
    uint8_t type = 0;
    Dwarf_Die split = {0};
    if (dw->dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) != 0 ||
        (type == DW_UT_skeleton && !split.addr)) {
        return false;
    }
    find_scopes(dw, type == DW_UT_skeleton ? &split : unit, offset, scopes);
    return type != DW_UT_skeleton || scopes->count > 0;
}

void add_source_frames(const Libdw *dw, const DebugFile *file, FrameSource place, Stack *stack) {
    Dwarf_Die unit;
    Scopes scopes = {.count = 0};
    const char *folder = NULL;
    Dwarf_Files *sources = NULL;
    if (file->dwarf && find_unit(dw, file->dwarf, place.offset, &unit) &&
        find_functions(dw, &unit, place.offset, &scopes)) {
        Dwarf_Line *line = move_discarded_lines(dw, file->elf, &unit)
                               ? dw->dwarf_getsrc_die(&unit, place.offset)
                               : NULL;
        int number = 0;
        if (line && dw->dwarf_lineno(line, &number) == 0 && number > 0) {
            place.file = dw->dwarf_linesrc(line, NULL, NULL);
            place.line = (uint64_t)number;
        }
        folder = string_of(dw, &unit, DW_AT_comp_dir);
        dw->dwarf_getsrcfiles(&unit, &sources, NULL);
    }
    for (; scopes.count > 1; scopes.count--) {
        Dwarf_Die *inlined = &scopes.functions[scopes.count - 1];
        place.function = function_name(dw, inlined);
        push_with_folder(stack, place, folder);
        place.file =
            dw->dwarf_filesrc(sources, number_of(dw, inlined, DW_AT_call_file), NULL, NULL);
        place.line = place.file ? number_of(dw, inlined, DW_AT_call_line) : 0;
    }
    place.function = scopes.count > 0 ? function_name(dw, &scopes.functions[0]) : NULL;
    if (!place.function) {
        visit_function_symbols(dw, file->elf, name_if_around, &place);
    }
    if (place.function || place.line > 0) {
        push_with_folder(stack, place, folder);
    }
}
