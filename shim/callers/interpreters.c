#include "shim/callers/interpreters.h"

#include "core/base/file.h"
#include "core/base/mix.h"
#include "shim/host/exported_names.h"
#include "shim/trace/note_rows.h"

#include <stdlib.h>

/* Where several are loaded, Julia is the likelier to have generated a frame. */
static const Language *const LANGUAGES[] = {&julia_language, &python_language, &r_language,
                                            &octave_language, NULL};

static Lock lock;
static Map by_module; /* -> Interpreter, with no language where the module is none */

/* PREFIX/lib, for a module in PREFIX/bin or anywhere under PREFIX/lib. */
static char *libraries_beside(const Module *module) {
    char *path = real_path(module_is_program(module) ? "/proc/self/exe" : module->l_name);
    char *folder = path ? strstr(path, "/lib/") : NULL;
    folder = folder || !path ? folder : strstr(path, "/bin/");
    if (!folder) {
        free(path);
        return NULL;
    }
    memcpy(folder, "/lib/", sizeof "/lib/");
    return path;
}

static void detect(Interpreter *interpreter, const Language *language, const Module *module) {
    Text version = {0};
    void *state = calloc(1, language->state_bytes);
    if (!state) {
        return;
    }
    *interpreter = (Interpreter){language, module, state, NULL, libraries_beside(module)};
    if (!language->detect(module, state, &version)) {
        Text note = {0};
        text_format(&note,
                    "Sites are native frames, not %s lines: the layout of this %s%s%s%s is not "
                    "known.",
                    language->name, language->name, version.length > 0 ? " (" : "",
                    text_string(&version), version.length > 0 ? ")" : "");
        interpreter->refusal = note.data;
        interpreter->language = note.data ? language : NULL;
    }
    text_free(&version);
}

static const Interpreter *look_up(uint64_t key, Interpreter *if_new) {
    if (!lock_take(&lock)) {
        return NULL;
    }
    MapEntry *entry = if_new ? map_insert(&by_module, key) : map_find(&by_module, key);
    if (entry && !entry->pointer) {
        entry->pointer = if_new;
    }
    const Interpreter *found = entry ? entry->pointer : NULL;
    lock_release(&lock);
    return found;
}

static bool is_its_thread(const Language *language, const Module *module, const NativePath *path) {
    for (size_t i = 0; language->evaluator && i < path->count; i++) {
        const char *call = path->addresses[i] - 1;
        const char *name = module_at(call) == module ? exported_name(call) : NULL;
        if (name && strstr(name, language->evaluator)) {
            return true;
        }
    }
    return !language->evaluator;
}

static const Language *language_of(const Module *module) {
    const Language *const *language = LANGUAGES;
    while (*language && !module_own_symbol(module, (*language)->symbol)) {
        language++;
    }
    return *language;
}

/* Detecting calls the loader, so it holds no lock, and two threads may both do it. */
static const Interpreter *examine(const Module *module, const NativePath *path) {
    uint64_t key = nonzero(mix((uintptr_t)module, module_stamp(module->l_ld)));
    const Interpreter *known = look_up(key, NULL);
    const Language *language = known ? known->language : language_of(module);
    if (language && !is_its_thread(language, module, path)) {
        return NULL;
    }
    Interpreter *fresh = known ? NULL : calloc(1, sizeof *fresh);
    if (!fresh) {
        return known;
    }
    if (language) {
        detect(fresh, language, module);
    }
    known = look_up(key, fresh);
    if (known != fresh) {
        free(fresh->state);
        free(fresh->refusal);
        free(fresh->libraries);
        free(fresh);
    }
    return known;
}

const Interpreter *interpreter_in(const Module *module, const NativePath *path, Output *output) {
    const Interpreter *interpreter = examine(module, path);
    if (!interpreter || !interpreter->language) {
        return NULL;
    }
    if (interpreter->refusal) {
        note_remark(output, interpreter->refusal);
        return NULL;
    }
    return interpreter;
}

const Interpreter *interpreter_beyond(const NativePath *path, Output *output) {
    for (const Language *const *language = LANGUAGES; *language; language++) {
        const Module *module = module_defining((*language)->symbol, NULL);
        const Interpreter *interpreter = module ? interpreter_in(module, path, output) : NULL;
        if (interpreter) {
            return interpreter;
        }
    }
    return NULL;
}

void interpreters_after_fork(void) {
    if (!lock_try(&lock)) {
        by_module = (Map){0};
    }
    lock_release(&lock);
}
