#include "shim/blas/library.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/host/clock.h"
#include "shim/host/float_flags.h"
#include "shim/host/machine.h"

#include <sys/stat.h>
#include <xxhash.h>

/* Whoever defines one of these computes: LAPACKE hands its work to LAPACK, and that to BLAS. */
enum { OWN_ROUTINE, PRODUCT, ROUTINE_COUNT };

typedef struct {
    Library *library;
    Spelling spelling;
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

bool library_is_current(const Library *library) {
    return read_switches(library) == library->forwarding;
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

static void add_gauge(Library *library, const Module *module, const Query *query) {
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
        library->is_known &= !vendor->add_backends ||
                             vendor->add_backends(gauge.function, survey->spelling, &survey->scope);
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
    for (const Query *query = vendor->settings; query->name; query++) {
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

static SymbolName fortran_name(Spelling spelling, Family family) {
    spelling.family = family;
    spelling.convention = CONVENTION_FORTRAN;
    /* Beside cblas_dgemm_64 stands dgemm_64_. */
    spelling.renaming = spelling.renaming == RENAMED_INDEX_64 ? RENAMED_64 : spelling.renaming;
    return spelling_name(spelling);
}

void library_survey(Library *library, Spelling spelling, const void *function) {
    static const Query tuning = {"ilaenv_", read_tuning, 0};
    const Module *module = module_at(function);
    *library =
        (Library){.identity = machine_identity(), .is_known = module != NULL, .is_shareable = true};
    Survey survey = {.library = library,
                     .spelling = spelling,
                     .routines = {[OWN_ROUTINE] = fortran_name(spelling, spelling.family),
                                  [PRODUCT] = fortran_name(spelling, FAMILY_GEMM)}};
    scope_add(&survey.scope, module);
    for (size_t i = 0; i < survey.scope.count; i++) {
        add_module(&survey, survey.scope.items[i]);
    }
    if (traits_of(spelling_routine(spelling))->origin == ORIGIN_LAPACK &&
        vendor_function(program_module(), tuning.name)) {
        add_gauge(library, program_module(), &tuning);
        add_file(library, program_module());
    }
    library->is_known &= has_every_candidate(&survey);
    library->forwarding = read_switches(library);
}
