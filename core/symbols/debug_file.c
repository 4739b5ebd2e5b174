#include "core/symbols/debug_file.h"

#include "core/base/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static DebugFile open_parts(const Libdw *dw, const char *path, bool with_dwarf) {
    DebugFile file = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return file;
    }
    file.elf = dw->elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (file.elf) {
        /* libdw learns the file's folder from the descriptor, to look for split DWARF there. */
        file.dwarf = with_dwarf ? dw->dwarf_begin_elf(file.elf, DWARF_C_READ, NULL) : NULL;
        dw->elf_cntl(file.elf, ELF_C_FDDONE);
    }
    close(descriptor);
    return file;
}

static DebugFile open_file(const Libdw *dw, const char *path) {
    return open_parts(dw, path, true);
}

Elf *elf_file_open(const Libdw *dw, const char *path) {
    return open_parts(dw, path, false).elf;
}

void debug_file_close(const Libdw *dw, DebugFile file) {
    dw->dwarf_end(file.dwarf);
    dw->elf_end(file.elf);
    dw->dwarf_end(file.shared_dwarf);
    dw->elf_end(file.shared_elf);
}

static Span build_id_of(const Libdw *dw, Elf *elf) {
    const void *bytes = NULL;
    ssize_t length = dw->dwelf_elf_gnu_build_id(elf, &bytes);
    return length > 0 ? (Span){bytes, (size_t)length} : (Span){"", 0};
}

/* A file that another refers to. One left from an earlier build would give wrong lines. */
typedef struct {
    Span build_id;
    GElf_Word checksum; /* of the whole file, for want of a build id */
    DebugFile found;
    Text path; /* the latest that was tried */
} FileSearch;

static bool is_wanted(const Libdw *dw, const FileSearch *search, Elf *elf) {
    Span wanted = search->build_id;
    if (wanted.length > 0) {
        Span id = build_id_of(dw, elf);
        return spans_equal(id, wanted);
    }
    size_t size = 0;
    const char *bytes = dw->elf_rawfile(elf, &size);
    return bytes && dw->crc32_z && dw->crc32_z(0, bytes, size) == search->checksum;
}

static void try_path(const Libdw *dw, FileSearch *search) {
    search->found = open_file(dw, text_string(&search->path));
    if (!search->found.dwarf || !is_wanted(dw, search, search->found.elf)) {
        debug_file_close(dw, search->found);
        search->found = (DebugFile){0};
    }
}

static void try_beside(const Libdw *dw, FileSearch *search, const char *neighbour,
                       const char *subfolder, const char *name) {
    char *real = search->found.dwarf ? NULL : real_path(neighbour);
    if (real) {
        int folder_length = name[0] == '/' ? 0 : (int)(base_name(real) - real);
        text_truncate(&search->path, 0);
        text_format(&search->path, "%.*s%s%s", folder_length, real, subfolder, name);
        try_path(dw, search);
    }
    free(real);
}

static void add_hexadecimal(Text *text, Span bytes) {
    for (size_t i = 0; i < bytes.length; i++) {
        text_format(text, "%02x", (unsigned char)bytes.data[i]);
    }
}

void debug_file_add_build_id(const Libdw *dw, const DebugFile *file, Text *text) {
    add_hexadecimal(text, file->elf ? build_id_of(dw, file->elf) : span_of(""));
}

static void add_installed_path(Text *path, const char *id) {
    text_format(path, "/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + strnlen(id, 2));
}

Elf *elf_file_installed(const Libdw *dw, Elf *elf) {
    Text id = {0};
    Text path = {0};
    add_hexadecimal(&id, build_id_of(dw, elf));
    add_installed_path(&path, text_string(&id));
    Elf *installed = elf_file_open(dw, text_string(&path));
    text_free(&id);
    text_free(&path);
    return installed;
}

static void try_system_folder(const Libdw *dw, FileSearch *search) {
    if (!search->found.dwarf && search->build_id.length > 1) {
        Text id = {0};
        add_hexadecimal(&id, search->build_id);
        text_truncate(&search->path, 0);
        add_installed_path(&search->path, text_string(&id));
        text_free(&id);
        try_path(dw, search);
    }
}

/* The system's debug folder is searched for the program alone: its libraries' files take long to
 * unpack, and their lines are not the user's. Replaces the file and its path. */
static void find_separate_file(const Libdw *dw, DebugFile *file, Text *path, bool is_program) {
    FileSearch search = {.build_id = build_id_of(dw, file->elf)};
    const char *link = dw->dwelf_elf_gnu_debuglink(file->elf, &search.checksum);
    if (link) {
        try_beside(dw, &search, text_string(path), "", link);
        try_beside(dw, &search, text_string(path), ".debug/", link);
    }
    if (is_program) {
        try_system_folder(dw, &search);
    }
    if (search.found.dwarf) {
        debug_file_close(dw, *file);
        *file = search.found;
        text_truncate(path, 0);
        text_add(path, text_string(&search.path));
    }
    text_free(&search.path);
}

/* Left to itself, libdw would open it unchecked, and keep the descriptor. */
static void attach_shared_part(const Libdw *dw, DebugFile *file, const char *path) {
    const char *name = NULL;
    const void *id = NULL;
    ssize_t id_length = dw->dwelf_dwarf_gnu_debugaltlink(file->dwarf, &name, &id);
    if (id_length <= 0) {
        return;
    }
    FileSearch search = {.build_id = {id, (size_t)id_length}};
    try_beside(dw, &search, path, "", name);
    try_system_folder(dw, &search);
    text_free(&search.path);
    file->shared_elf = search.found.elf;
    file->shared_dwarf = search.found.dwarf;
    if (file->shared_dwarf) {
        dw->dwarf_setalt(file->dwarf, file->shared_dwarf);
    } else {
        dw->dwarf_end(file->dwarf);
        file->dwarf = NULL;
    }
}

DebugFile debug_file_open(const Libdw *dw, const char *path, bool is_program) {
    DebugFile file = open_file(dw, path);
    Text final_path = {0};
    text_add(&final_path, path);
    if (file.elf && !file.dwarf) {
        find_separate_file(dw, &file, &final_path, is_program);
    }
    if (file.dwarf) {
        attach_shared_part(dw, &file, text_string(&final_path));
    }
    text_free(&final_path);
    return file;
}

DebugFile debug_file_installed(const Libdw *dw, const char *build_id) {
    if (build_id[strspn(build_id, "0123456789abcdef")]) {
        return (DebugFile){0};
    }
    Text path = {0};
    add_installed_path(&path, build_id);
    DebugFile file = debug_file_open(dw, text_string(&path), false);
    text_free(&path);
    return file;
}
