#include "shim/blas/library.h"

#include "core/trace/detail.h"
#include "shim/host/slow_path.h"

#include <stdlib.h>

/* A library that reads 32 bits of this sees a count of 2, and one that reads 64 a negative one. */
static const int64_t COUNT = -((int64_t)1 << 32) + 2;
static const int64_t STEP = 1;

static const void *sibling(const Scope *scope, Spelling spelling, const char *plain_name) {
    return scope_symbol(scope, renamed_like(spelling, plain_name).text);
}

static IntegerWidth width_from(int32_t answer, int32_t for_two) {
    if (answer == for_two) {
        return WIDTH_32;
    }
    return answer == 0 ? WIDTH_64 : WIDTH_UNKNOWN;
}

/* Asks isamax which of two values is larger or, where there is none, has scopy copy them. */
static IntegerWidth probe_width(const Scope *scope, Spelling spelling) {
    const float values[] = {1, 2};
    float copies[] = {0, 0};
    int32_t (*by_value)(int64_t, const float *, int64_t);
    int32_t (*by_reference)(const int64_t *, const float *, const int64_t *);
    void (*copy)(const int64_t *, const float *, const int64_t *, float *, const int64_t *);
    bool is_cblas =
        spelling.convention == CONVENTION_CBLAS || spelling.convention == CONVENTION_CBLAS_BATCH;
    if (is_cblas && bind_function(&by_value, sibling(scope, spelling, "cblas_isamax"))) {
        return width_from(by_value(COUNT, values, STEP), 1); /* CBLAS counts from 0 */
    }
    if (bind_function(&by_reference, sibling(scope, spelling, "isamax_"))) {
        return width_from(by_reference(&COUNT, values, &STEP), 2);
    }
    if (bind_function(&copy, sibling(scope, spelling, "scopy_"))) {
        copy(&COUNT, values, &STEP, copies, &STEP);
        return width_from((int32_t)copies[1], 2);
    }
    return WIDTH_UNKNOWN;
}

/* The first in the scope that counts its threads is the one that computes. */
static const Vendor *main_vendor(const Scope *scope, const Module **module) {
    for (size_t i = 0; i < scope->count; i++) {
        *module = scope->items[i];
        for (const Vendor *vendor = NULL; (vendor = next_vendor_of(*module, vendor));) {
            if (vendor->thread_count) {
                return vendor;
            }
        }
    }
    return NULL;
}

Interface library_interface(Spelling spelling, const void *function) {
    Scope scope = {0};
    scope_add(&scope, module_at(function));
    Interface interface = {
        .dialect.width = spelling_is_wide(spelling) ? WIDTH_64 : probe_width(&scope, spelling)};
    const Module *module;
    const Vendor *vendor = main_vendor(&scope, &module);
    if (vendor) {
        interface.dialect.allows_conjugate_only = vendor->allows_conjugate_only;
        bind_function(&interface.thread_count, vendor_function(module, vendor->thread_count));
    }
    return interface;
}

static const Module *module_with_gemm(const Scope *scope, Spelling spelling) {
    SymbolName name = spelling_name(in_fortran(spelling, FAMILY_GEMM));
    for (size_t i = 0; i < scope->count; i++) {
        if (module_own_symbol(scope->items[i], name.text)) {
            return scope->items[i];
        }
    }
    return NULL;
}

const Module *library_describe(Spelling spelling, const void *function, Text *detail) {
    Scope scope = {0};
    scope_add(&scope, module_at(function));
    const Module *module;
    const Vendor *vendor = main_vendor(&scope, &module);
    if (vendor && vendor->add_backends) {
        scope = (Scope){0};
        vendor->add_backends(vendor_function(module, vendor->forwarding.name), spelling, &scope);
        vendor = main_vendor(&scope, &module);
    }
    if (!vendor) {
        module = module_with_gemm(&scope, spelling);
        describe_unmarked(module, detail);
        return module;
    }
    detail_add(detail, "vendor", vendor->name);
    if (vendor->describe) {
        vendor->describe(module, detail);
    }
    int (*thread_count)(void);
    if (bind_function(&thread_count, vendor_function(module, vendor->thread_count))) {
        detail_add_number(detail, "threads", threads_by(thread_count));
    }
    return module;
}

/* A program that goes to and fro between libraries finds each one's survey again. */
static Library *current_in(const LibrarySlot *slot) {
    Library *library = slot->is_ready ? slot->latest : NULL;
    while (library && !provenance_is_current(&library->provenance)) {
        library = library->earlier;
    }
    return library;
}

static void add_library(LibrarySlot *slot, Spelling spelling, const void *function) {
    while (!slot->is_ready && slot->latest) {
        Library *unloaded = slot->latest;
        slot->latest = unloaded->earlier;
        free(unloaded);
    }
    Library *library = malloc(sizeof *library);
    if (library) {
        *library = (Library){.earlier = slot->latest};
        siblings_start(&library->siblings, spelling, function);
        provenance_survey(&library->provenance, spelling, function);
        slot->latest = library;
        slot->is_ready = true;
    }
}

Library *library_of(LibrarySlot *slot, Spelling spelling, const void *function) {
    Library *library = current_in(slot);
    if (!library) {
        SlowPath slow_path = slow_path_enter();
        /* The others do not wait, since one of them may hold the loader's lock. */
        if (lock_try(&slot->lock)) {
            if (!current_in(slot)) {
                add_library(slot, spelling, function);
            }
            lock_release(&slot->lock);
        }
        slow_path_leave(slow_path);
        library = current_in(slot);
    }
    return library && library->provenance.is_known ? library : NULL;
}

void siblings_start(Siblings *siblings, Spelling spelling, const void *function) {
    *siblings = (Siblings){.spelling = spelling};
    siblings->routines[spelling.family] = function;
}

Callable sibling_routine(Siblings *siblings, Family family) {
    Spelling spelling = spelling_beside(siblings->spelling, family);
    if (!siblings->routines[family]) {
        SlowPath slow_path = slow_path_enter();
        const Module *module = module_at(siblings->routines[siblings->spelling.family]);
        siblings->routines[family] = module_symbol(module, spelling_name(spelling).text);
        slow_path_leave(slow_path);
    }
    return (Callable){spelling, siblings->routines[family]};
}
