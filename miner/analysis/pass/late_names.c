#include "miner/analysis/pass/late_names.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/symbols/demangling.h"
#include "core/symbols/source_lines.h"
#include "miner/base/sentences.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef struct {
    DebugFile file;
    const char *given_path; /* NULL for an installed one */
    Map frames;             /* offset -> Stack */
} Build;

static const Libdw *libdw_of(LateNames *names) {
    if (!names->has_loaded) {
        names->has_loaded = true;
        names->libdw = libdw_load();
    }
    return names->libdw;
}

static MapEntry *entry_of(LateNames *names, const char *build_id) {
    return map_entry(&names->builds, nonzero(fingerprint_bytes(0, span_of(build_id))));
}

static Build *new_build(DebugFile file, const char *given_path) {
    Build *build = allocate(1, sizeof *build);
    *build = (Build){.file = file, .given_path = given_path};
    return build;
}

static bool add_file(LateNames *names, const char *path, Error *error) {
    const Libdw *dw = libdw_of(names);
    if (!dw) {
        return fail(error, "%s: cannot be read without libdw.so.1", path);
    }
    DebugFile file = debug_file_open(dw, path, true);
    Text id = {0};
    debug_file_add_build_id(dw, &file, &id);
    bool is_usable = file.dwarf && id.length > 0;
    MapEntry *entry = is_usable ? entry_of(names, text_string(&id)) : NULL;
    if (entry && !entry->pointer) {
        entry->pointer = new_build(file, path);
    } else {
        debug_file_close(dw, file);
    }
    text_free(&id);
    return is_usable ||
           fail(error, "%s: not a readable file with debug information and a build id", path);
}

bool late_names_add_files(LateNames *names, const StringSet *paths, Error *error) {
    for (size_t i = 0; i < paths->count; i++) {
        if (!add_file(names, paths->items[i], error)) {
            return false;
        }
    }
    return true;
}

void demangle_late(Frame *frame) {
    void *library = frame_is_mangled(frame) ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    void *address = library ? dlsym(library, DEMANGLER_NAME) : NULL;
    if (address) {
        Demangler *demangler;
        memcpy((void *)&demangler, (const void *)&address, sizeof address);
        frame_demangle(frame, demangler, free);
    }
}

/* Inlined ones first. NULL where no file names it. */
static const Stack *frames_at(LateNames *names, const Frame *bare) {
    const Libdw *dw = bare->build_id[0] && bare->offset > 0 ? libdw_of(names) : NULL;
    if (!dw) {
        return NULL;
    }
    MapEntry *entry = entry_of(names, bare->build_id);
    if (!entry->pointer) {
        entry->pointer = new_build(debug_file_installed(dw, bare->build_id), NULL);
    }
    Build *build = entry->pointer;
    if (!build->file.dwarf) {
        return NULL;
    }
    Stack *frames = map_item(&build->frames, bare->offset, sizeof *frames);
    if (frames->count == 0) {
        add_source_frames(dw, &build->file,
                          (FrameSource){.module = bare->module, .offset = bare->offset}, frames);
        for (size_t i = 0; i < frames->count; i++) {
            demangle_late(&frames->frames[i]);
        }
    }
    return frames->count > 0 ? frames : NULL;
}

void late_names_apply(LateNames *names, Stack *stack) {
    Stack named = {0};
    for (size_t i = 0; i < stack->count; i++) {
        const Stack *frames = frames_at(names, &stack->frames[i]);
        if (!stack_extend(&named, frames ? frames : &(Stack){&stack->frames[i], 1})) {
            exit_without_memory();
        }
    }
    stack_free(stack);
    *stack = named;
}

void late_names_note_unused(const LateNames *names, StringSet *notes) {
    for (MapEntry *entry = NULL; (entry = map_next(&names->builds, entry));) {
        const Build *build = entry->pointer;
        if (build->given_path && build->frames.count == 0) {
            add_note(notes, "%s names nothing: no stripped frame of the input has its build id.",
                     build->given_path);
        }
    }
}

void late_names_free(LateNames *names) {
    for (MapEntry *entry = NULL; (entry = map_next(&names->builds, entry));) {
        Build *build = entry->pointer;
        for (MapEntry *place = NULL; (place = map_next(&build->frames, place));) {
            stack_free(place->pointer);
        }
        map_free_with_pointers(&build->frames);
        debug_file_close(names->libdw, build->file);
    }
    map_free_with_pointers(&names->builds);
    free(names->libdw);
}
