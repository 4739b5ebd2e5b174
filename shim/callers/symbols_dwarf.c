/* This uses libdw and not its libdwfl layer, which keeps descriptors open in the host and may ask
 * debuginfod servers. */
#include "shim/callers/symbols_dwarf.h"

#include "shim/host/lock.h"
#include "shim/host/message.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define LIBDW_FUNCTIONS(FUNCTION)                                                                  \
    FUNCTION(elf_version)                                                                          \
    FUNCTION(elf_begin)                                                                            \
    FUNCTION(elf_cntl)                                                                             \
    FUNCTION(elf_nextscn)                                                                          \
    FUNCTION(elf_getdata)                                                                          \
    FUNCTION(elf_strptr)                                                                           \
    FUNCTION(elf64_getshdr)                                                                        \
    FUNCTION(dwelf_elf_gnu_debuglink)                                                              \
    FUNCTION(dwelf_elf_gnu_build_id)                                                               \
    FUNCTION(dwarf_begin_elf)                                                                      \
    FUNCTION(dwarf_addrdie)                                                                        \
    FUNCTION(dwarf_get_units)                                                                      \
    FUNCTION(dwarf_haspc)                                                                          \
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

struct Libdw {
#define MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    LIBDW_FUNCTIONS(MEMBER)
};

struct DebugFile {
    Elf *elf;
    Dwarf *dwarf;
};

static bool bind_function(void *library, const char *name, void *function) {
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

static Libdw *load(void) {
    void *library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
    Libdw *libdw = library ? malloc(sizeof *libdw) : NULL;
    bool bound = libdw != NULL;
#define BIND(name) bound = bound && bind_function(library, #name, &libdw->name);
    LIBDW_FUNCTIONS(BIND)
    (void)dlerror();
    if (!bound) {
        free(libdw);
        return NULL;
    }
    return libdw;
}

/* Without a lock, since the loader takes its own; threads that race do the work twice. */
const Libdw *libdw_open(void) {
    static _Atomic(Libdw *) opened;
    static atomic_bool missing;
    if (opened || missing) {
        return opened;
    }
    Libdw *libdw = load();
    Libdw *none = NULL;
    if (!libdw && !atomic_exchange(&missing, true)) {
        message("libdw.so.1 cannot be loaded, so sites get module and offset, not file and line",
                NULL);
    } else if (libdw && !atomic_compare_exchange_strong(&opened, &none, libdw)) {
        free(libdw);
    }
    return opened;
}

static Elf *map_elf(const Libdw *dw, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    Elf *elf = dw->elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (elf) {
        dw->elf_cntl(elf, ELF_C_FDDONE);
    }
    close(descriptor);
    return elf;
}

static Span build_id(const Libdw *dw, Elf *elf) {
    const void *bytes = NULL;
    ssize_t length = dw->dwelf_elf_gnu_build_id(elf, &bytes);
    return length > 0 ? (Span){bytes, (size_t)length} : (Span){"", 0};
}

static void try_separate_file(const Libdw *dw, DebugFile *file, Text *path) {
    Elf *elf = file->dwarf ? NULL : map_elf(dw, text_string(path));
    text_free(path);
    if (!elf) {
        return;
    }
    Span wanted = build_id(dw, file->elf);
    Span found = build_id(dw, elf);
    if (wanted.length == found.length && memcmp(wanted.data, found.data, found.length) == 0) {
        *file = (DebugFile){elf, dw->dwarf_begin_elf(elf, DWARF_C_READ, NULL)};
    }
}

/* The system's debug folder is searched for the program alone: its libraries' files take long to
 * unpack, and their lines are not the user's. */
static void find_separate_file(const Libdw *dw, DebugFile *file, const char *path,
                               bool is_program) {
    GElf_Word checksum;
    const char *link = dw->dwelf_elf_gnu_debuglink(file->elf, &checksum);
    char *real = link ? realpath(path, NULL) : NULL;
    Text candidate = {0};
    for (int hidden = 0; real && hidden < 2; hidden++) {
        text_format(&candidate, "%.*s%s%s", (int)(base_name(real) - real), real,
                    hidden ? ".debug/" : "", link);
        try_separate_file(dw, file, &candidate);
    }
    free(real);
    Span id = build_id(dw, file->elf);
    if (is_program && id.length > 1) {
        text_add(&candidate, "/usr/lib/debug/.build-id/");
        for (size_t i = 0; i < id.length; i++) {
            text_format(&candidate, "%02x%s", (unsigned char)id.data[i], i == 0 ? "/" : "");
        }
        text_add(&candidate, ".debug");
        try_separate_file(dw, file, &candidate);
    }
}

DebugFile *debug_file_open(const Libdw *libdw, const char *path, bool is_program) {
    DebugFile *file = calloc(1, sizeof *file);
    libdw->elf_version(EV_CURRENT);
    if (file && (file->elf = map_elf(libdw, path))) {
        file->dwarf = libdw->dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
        if (!file->dwarf) {
            find_separate_file(libdw, file, path, is_program);
        }
    }
    return file;
}

static const char *symbol_at(const Libdw *dw, Elf *elf, uint64_t offset) {
    for (Elf_Scn *section = NULL; elf && (section = dw->elf_nextscn(elf, section));) {
        const Elf64_Shdr *header = dw->elf64_getshdr(section);
        bool has_symbols =
            header && (header->sh_type == SHT_SYMTAB || header->sh_type == SHT_DYNSYM);
        const Elf_Data *data = has_symbols ? dw->elf_getdata(section, NULL) : NULL;
        for (size_t i = 0; data && i < data->d_size / sizeof(Elf64_Sym); i++) {
            const Elf64_Sym *symbol = (const Elf64_Sym *)data->d_buf + i;
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
                offset - symbol->st_value < symbol->st_size) {
                return dw->elf_strptr(elf, header->sh_link, symbol->st_name);
            }
        }
    }
    return NULL;
}

static bool find_unit(const Libdw *dw, Dwarf *dwarf, uint64_t offset, Dwarf_Die *unit) {
    if (dw->dwarf_addrdie(dwarf, offset, unit)) {
        return true;
    }
    /* clang writes no address index. */
    for (Dwarf_CU *next = NULL;
         dw->dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL) == 0;) {
        if (dw->dwarf_haspc(unit, offset) == 1) {
            return true;
        }
    }
    return false;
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
        bool encloses =
            (is_function || tag == DW_TAG_lexical_block) && dw->dwarf_haspc(die, offset) == 1;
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

void debug_file_add_frames(const Libdw *libdw, DebugFile *file, FrameSource place, Stack *stack) {
    const Libdw *dw = libdw;
    Dwarf_Die unit;
    Scopes scopes = {.count = 0};
    const char *folder = NULL;
    Dwarf_Files *sources = NULL;
    if (file->dwarf && find_unit(dw, file->dwarf, place.offset, &unit)) {
        Dwarf_Line *line = dw->dwarf_getsrc_die(&unit, place.offset);
        int number = 0;
        if (line && dw->dwarf_lineno(line, &number) == 0 && number > 0) {
            place.file = dw->dwarf_linesrc(line, NULL, NULL);
            place.line = (uint64_t)number;
        }
        folder = string_of(dw, &unit, DW_AT_comp_dir);
        dw->dwarf_getsrcfiles(&unit, &sources, NULL);
        find_scopes(dw, &unit, place.offset, &scopes);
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
    place.function = place.function ? place.function : symbol_at(dw, file->elf, place.offset);
    if (place.function || place.line > 0) {
        push_with_folder(stack, place, folder);
    }
}
