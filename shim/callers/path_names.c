#include "shim/callers/path_names.h"

#include "core/base/file.h"
#include "core/base/mix.h"
#include "shim/callers/symbols.h"
#include "shim/trace/note_rows.h"

#include <stdlib.h>

/* An extension that the user has built, and not one of the interpreter's or of a package's. */
static bool is_users_module(const Module *module, const Interpreter *interpreter) {
    static const char *const packages[] = {"-packages/", "/share/octave/", "/artifacts/", NULL};
    char *path = module && module != interpreter->module && !module_is_program(module)
                     ? real_path(module->l_name)
                     : NULL;
    bool is_users = path && !starts_with(path, "/usr/lib") && !starts_with(path, "/lib") &&
                    !(interpreter->libraries && starts_with(path, interpreter->libraries)) &&
                    !strstr(path, "/libs/"); /* as R's packages have it */
    for (const char *const *part = packages; is_users && *part; part++) {
        is_users = !strstr(path, *part);
    }
    free(path);
    return is_users;
}

static bool is_users_frame(CallPoints *points, const char *call, const Interpreter *interpreter) {
    enum { UNKNOWN, USERS, INSTALLED };
    MapEntry *known = map_insert(
        &points->modules,
        nonzero(mix((uintptr_t)interpreter + (uintptr_t)module_at(call), module_stamp(call))));
    if (known && known->number == UNKNOWN) {
        known->number = is_users_module(module_at(call), interpreter) ? USERS : INSTALLED;
    }
    return known && known->number == USERS;
}

static bool add_interpreted_path(CallPoints *points, const CallPoint *point, Stack *stack) {
    size_t first = point->lapack_count;
    const Interpreter *interpreter = point->interpreter;
    const Language *language = interpreter->language;
    bool added = true;
    for (size_t i = first; i < point->count && added && !language->unwinder; i++) {
        if (is_users_frame(points, point->addresses[i] - 1, interpreter)) {
            added = symbols_add_frames(point->addresses[i], stack);
        }
    }
    Text note = {0};
    added = added &&
            language->add_frames(interpreter->state,
                                 (NativeFrames){point->addresses + first, point->count - first},
                                 stack, &note);
    if (note.length > 0) {
        note_remark(points->output, text_string(&note));
    }
    text_free(&note);
    return added;
}

bool name_call_path(CallPoints *points, const CallPoint *point, Stack *stack) {
    size_t folded = point->lapack_count;
    if (folded > 0 && !symbols_add_function(point->addresses[folded - 1], stack)) {
        return false;
    }
    if (point->interpreter) {
        return add_interpreted_path(points, point, stack);
    }
    for (size_t i = folded; i < point->count; i++) {
        if (!symbols_add_frames(point->addresses[i], stack)) {
            return false;
        }
    }
    return true;
}
