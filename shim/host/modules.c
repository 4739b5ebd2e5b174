#include "shim/host/modules.h"

#include "core/base/file.h"
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/host/elf_object.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MOST_PERMANENT = 512 };

_Atomic(uint64_t) module_loads;

static const Module *self;
static const Module *permanent[MOST_PERMANENT];
static size_t permanent_count;

/* glibc 2.35 brought _dl_find_object, which takes no lock. A build for an older one finds it too.
 */
typedef struct {
    uint64_t flags;
    void *start, *end;
    const Module *module;
    uint64_t rest[12];
} FoundObject;

extern int find_object(const void *address, FoundObject *found) __asm__("_dl_find_object")
    __attribute__((weak));

const Module *module_at(const void *address) {
    if (find_object) {
        FoundObject found;
        return find_object(address, &found) == 0 ? found.module : NULL;
    }
    Dl_info info;
    void *module = NULL;
    return dladdr1(address, &info, &module, RTLD_DL_LINKMAP) ? module : NULL;
}

uint64_t module_stamp(const void *address) {
    if (!find_object) {
        return mix(0, loader_counts().unloads);
    }
    const Module *module = module_at(address);
    return module ? fingerprint_bytes(module->l_addr ^ (uintptr_t)module->l_ld << 16,
                                      span_of(module->l_name))
                  : 0;
}

void modules_start(void) {
    self = module_at(&self);
    for (const Module *module = program_module(); module && permanent_count < MOST_PERMANENT;
         module = module->l_next) {
        permanent[permanent_count++] = module;
    }
}

const Module *shim_module(void) {
    return self;
}

bool module_is_permanent(const Module *module) {
    for (size_t i = 0; i < permanent_count; i++) {
        if (permanent[i] == module) {
            return true;
        }
    }
    return false;
}

const char *module_name(const Module *module) {
    return module_is_program(module) ? program_invocation_short_name : base_name(module->l_name);
}

bool returns_into(const char *return_address, const char *const *library_prefixes) {
    const Module *module = module_at(return_address - 1);
    for (; module && !module_is_program(module) && *library_prefixes; library_prefixes++) {
        if (starts_with(module_name(module), *library_prefixes)) {
            return true;
        }
    }
    return false;
}

/* A line of /proc/self/maps starts with a range of addresses, and ends with a path. */
static bool add_mapped_path(const char *line, uintptr_t address, Text *path) {
    char *rest;
    uintptr_t start = strtoull(line, &rest, 16);
    if (address < start || address >= strtoull(rest + 1, NULL, 16)) {
        return false;
    }
    for (const char *at = line + strcspn(line, "/\n"); *at && *at != '\n';) {
        bool is_newline = strncmp(at, "\\012", 4) == 0;
        text_append(path, (Span){is_newline ? "\n" : at, 1});
        at += is_newline ? 4 : 1;
    }
    return true;
}

/* The loader's own name for it may be relative to a folder that the host has left. */
bool module_add_file(const Module *module, Text *path) {
    /* The kernel gives the loader's address, unless the loader itself is what it started. */
    if (module_is_program(module) && getauxval(AT_BASE) != 0) {
        text_add(path, "/proc/self/exe");
        return true;
    }
    Text maps = {0};
    if (!text_add_file(&maps, "/proc/self/maps")) {
        text_free(&maps);
        text_add(path, module->l_name);
        return module->l_name[0] == '/';
    }
    const char *line = text_string(&maps);
    while (*line && !add_mapped_path(line, (uintptr_t)module->l_ld, path)) {
        line += strcspn(line, "\n");
        line += *line != '\0';
    }
    text_free(&maps);
    /* The path of a deleted file ends in " (deleted)". */
    return access(text_string(path), R_OK) == 0;
}
