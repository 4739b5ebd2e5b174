#include "shim/blas/library.h"

#include "core/base/clock.h"
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/host/float_flags.h"
#include "shim/host/machine.h"
#include "shim/host/slow_path.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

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

/* Whoever defines one of these computes: LAPACKE hands its work to LAPACK, and that to BLAS. */
enum { OWN_ROUTINE, PRODUCT, ROUTINE_COUNT };

typedef struct {
    Library *library;
    SymbolName routines[ROUTINE_COUNT];
    bool is_unbound[ROUTINE_COUNT]; /* the loader has yet to choose among opened libraries */
    Scope scope;
} Survey;

static uint64_t read_gauge(Gauge gauge) {
    return gauge.query->read(gauge.function, gauge.query->argument);
}

static uint64_t read_switches(const Library *library) {
    uint64_t digest = 0;
    for (size_t i = 0; i < library->switch_count; i++) {
        digest = mix(digest, read_gauge(library->switches[i]));
    }
    return digest;
}

WideDigest library_state(const Library *library) {
    uint64_t words[MOST_GAUGES + 3] = {library->identity, library->forwarding, float_modes()};
    for (size_t i = 0; i < library->gauge_count; i++) {
        words[i + 3] = read_gauge(library->gauges[i]);
    }
    XXH128_hash_t digest = XXH3_128bits(words, (library->gauge_count + 3) * sizeof *words);
    return (WideDigest){digest.low64, digest.high64};
}

static void keep_to_this_load(Library *library) {
    library->is_shareable = false;
    library->identity = mix(library->identity, clock_ns());
}

/* By path, size and date. */
static void add_file(Library *library, const Module *module) {
    Text path = {0};
    struct stat file;
    if (module_add_file(module, &path) && stat(text_string(&path), &file) == 0) {
        uint64_t date = mix((uint64_t)file.st_mtim.tv_sec, (uint64_t)file.st_mtim.tv_nsec);
        library->identity = fingerprint_bytes(
            mix(mix(library->identity, date), (uint64_t)file.st_size), text_span(&path));
    } else {
        keep_to_this_load(library);
    }
    text_free(&path);
}

static void add_gauge(Library *library, const Module *module, const SettingQuery *query) {
    Gauge gauge = {query, vendor_function(module, query->name)};
    if (gauge.function && library->gauge_count < MOST_GAUGES) {
        library->gauges[library->gauge_count++] = gauge;
        read_gauge(gauge); /* MKL loads its plugins when it is first asked */
    } else if (gauge.function) {
        library->is_known = false;
    }
}

static void add_backends(Survey *survey, const Module *module, const Vendor *vendor) {
    Library *library = survey->library;
    Gauge gauge = {&vendor->forwarding, vendor_function(module, vendor->forwarding.name)};
    if (gauge.function && library->switch_count < MOST_SWITCHES) {
        library->switches[library->switch_count++] = gauge;
        library->is_known &=
            !vendor->add_backends ||
            vendor->add_backends(gauge.function, library->spelling, &survey->scope);
    } else if (gauge.function) {
        library->is_known = false;
    }
    for (const char *const *prefix = vendor->plugins; *prefix; prefix++) {
        for (const Module *plugin = NULL; (plugin = module_with_prefix(*prefix, plugin));) {
            add_file(library, plugin);
            scope_add(&survey->scope, plugin);
        }
    }
}

static void add_vendor(Survey *survey, const Module *module, const Vendor *vendor) {
    Library *library = survey->library;
    for (const SettingQuery *query = vendor->settings; query->name; query++) {
        add_gauge(library, module, query);
    }
    add_backends(survey, module, vendor);
    uint64_t variables = vendor_variables(vendor, module);
    library->identity = mix(library->identity, variables);
    library->minds_alignment |= vendor->minds_alignment;
    if (variables == 0 || vendor->has_unseen_backends) {
        keep_to_this_load(library);
    }
}

/* The loader keeps a provider for as long as its user. Until it has bound a name, the first library
 * that came with the program and has it is sure to be its choice. */
static void add_provider(Survey *survey, const Module *user, size_t routine) {
    const char *name = survey->routines[routine].text;
    ElfObject object = elf_object_of(user);
    const uintptr_t *word = elf_import(&object, name);
    if (!word) {
        return;
    }
    const Module *first = module_defining(name, NULL);
    const Module *provider = first;
    while (provider && (uintptr_t)module_own_symbol(provider, name) != *word) {
        provider = module_defining(name, provider);
    }
    provider = provider || !module_is_permanent(first) ? provider : first;
    scope_add(&survey->scope, provider);
    survey->is_unbound[routine] |= !provider;
}

static bool computes(const Survey *survey, const Module *module) {
    return module == survey->scope.items[0] ||
           module_own_symbol(module, survey->routines[OWN_ROUTINE].text) ||
           module_own_symbol(module, survey->routines[PRODUCT].text);
}

static void add_module(Survey *survey, const Module *module) {
    bool has_vendor = false;
    for (const Vendor *vendor = NULL; (vendor = next_vendor_of(module, vendor));) {
        add_vendor(survey, module, vendor);
        has_vendor = true;
    }
    if (!has_vendor && !computes(survey, module)) {
        return;
    }
    add_file(survey->library, module);
    for (size_t routine = 0; routine < ROUTINE_COUNT; routine++) {
        add_provider(survey, module, routine);
    }
    /* There is no telling which variables it reads, or when. */
    ElfObject object = elf_object_of(module);
    if (!has_vendor && (elf_import(&object, "getenv") || elf_import(&object, "secure_getenv"))) {
        keep_to_this_load(survey->library);
    }
}

static bool has_every_candidate(const Survey *survey) {
    bool has_all = !survey->scope.is_cut_short;
    for (size_t i = 0; i < ROUTINE_COUNT; i++) {
        for (const Module *candidate = NULL;
             survey->is_unbound[i] &&
             (candidate = module_defining(survey->routines[i].text, candidate));) {
            has_all &= scope_has(&survey->scope, candidate);
        }
    }
    return has_all;
}

/* LAPACK asks ilaenv for block sizes and the like, and its own testers vary the answers. */
static uint64_t read_tuning(const void *function, int unused) {
    (void)unused;
    static const int64_t questions[] = {1, 2, 3, 4, 5, 7, 8, 9, 12, 13, 14, 15, 16};
    typedef const void *In;
    int32_t (*ilaenv)(In, In, In, In, In, In, In, size_t, size_t);
    bind_function(&ilaenv, function);
    const int64_t size = 100;
    uint64_t digest = 0;
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        digest = mix(digest, (uint32_t)ilaenv(&questions[i], "DGEQRF", "NN", &size, &size, &size,
                                              &size, 6, 2));
    }
    return digest;
}

static void survey_library(Library *library, Spelling spelling, const void *function) {
    static const SettingQuery tuning = {"ilaenv_", read_tuning, 0};
    const RoutineTraits *traits = traits_of(spelling_routine(spelling));
    const Module *module = module_at(function);
    /* OpenBLAS sums magnitudes from the first aligned element, and the estimators use such sums. */
    *library = (Library){.spelling = spelling,
                         .identity = machine_identity(),
                         .is_known = module != NULL,
                         .is_shareable = true,
                         .minds_alignment = traits->estimates};
    library->routines[spelling.family] = function;
    Survey survey = {
        .library = library,
        .routines = {[OWN_ROUTINE] = spelling_name(in_fortran(spelling, spelling.family)),
                     [PRODUCT] = spelling_name(in_fortran(spelling, FAMILY_GEMM))}};
    scope_add(&survey.scope, module);
    for (size_t i = 0; i < survey.scope.count; i++) {
        add_module(&survey, survey.scope.items[i]);
    }
    if (traits->origin == ORIGIN_LAPACK && vendor_function(program_module(), tuning.name)) {
        add_gauge(library, program_module(), &tuning);
        add_file(library, program_module());
    }
    library->is_known &= has_every_candidate(&survey);
    library->forwarding = read_switches(library);
}

/* A program that goes to and fro between libraries finds each one's survey again. */
static Library *current_in(const LibrarySlot *slot) {
    Library *library = slot->is_ready ? slot->latest : NULL;
    while (library && read_switches(library) != library->forwarding) {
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
        survey_library(library, spelling, function);
        library->earlier = slot->latest;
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
    return library && library->is_known ? library : NULL;
}

Callable library_routine(Library *library, Family family) {
    Spelling spelling = spelling_beside(library->spelling, family);
    if (!library->routines[family]) {
        SlowPath slow_path = slow_path_enter();
        const Module *module = module_at(library->routines[library->spelling.family]);
        library->routines[family] = module_symbol(module, spelling_name(spelling).text);
        slow_path_leave(slow_path);
    }
    return (Callable){spelling, library->routines[family]};
}
