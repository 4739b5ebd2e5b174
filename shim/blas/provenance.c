#include "shim/blas/provenance.h"

#include "core/base/clock.h"
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/host/float_flags.h"
#include "shim/host/machine.h"

#include <sys/stat.h>

/* Whoever defines one of these computes: LAPACKE hands its work to LAPACK, and that to BLAS. */
enum { OWN_ROUTINE, PRODUCT, ROUTINE_COUNT };

typedef struct {
    Provenance *provenance;
    Spelling spelling;
    SymbolName routines[ROUTINE_COUNT];
    bool is_unbound[ROUTINE_COUNT]; /* the loader has yet to choose among opened libraries */
    Scope scope;
} Survey;

static uint64_t read_gauge(Gauge gauge) {
    return gauge.query->read(gauge.function, gauge.query->argument);
}

static uint64_t read_switches(const Provenance *provenance) {
    uint64_t digest = 0;
    for (size_t i = 0; i < provenance->switch_count; i++) {
        digest = mix(digest, read_gauge(provenance->switches[i]));
    }
    return digest;
}

bool provenance_is_current(const Provenance *provenance) {
    return read_switches(provenance) == provenance->forwarding;
}

WideDigest provenance_digest(const Provenance *provenance) {
    uint64_t words[MOST_GAUGES + 3] = {provenance->identity, provenance->forwarding, float_modes()};
    for (size_t i = 0; i < provenance->gauge_count; i++) {
        words[i + 3] = read_gauge(provenance->gauges[i]);
    }
    return wide_digest_of(words, (provenance->gauge_count + 3) * sizeof *words);
}

static void keep_to_this_load(Provenance *provenance) {
    provenance->is_shareable = false;
    provenance->identity = mix(provenance->identity, clock_ns());
}

/* By path, size and date. */
static void add_file(Provenance *provenance, const Module *module) {
    Text path = {0};
    struct stat file;
    if (module_add_file(module, &path) && stat(text_string(&path), &file) == 0) {
        uint64_t date = mix((uint64_t)file.st_mtim.tv_sec, (uint64_t)file.st_mtim.tv_nsec);
        provenance->identity = fingerprint_bytes(
            mix(mix(provenance->identity, date), (uint64_t)file.st_size), text_span(&path));
    } else {
        keep_to_this_load(provenance);
    }
    text_free(&path);
}

static void add_gauge(Provenance *provenance, const Module *module, const SettingQuery *query) {
    Gauge gauge = {query, vendor_function(module, query->name)};
    if (gauge.function && provenance->gauge_count < MOST_GAUGES) {
        provenance->gauges[provenance->gauge_count++] = gauge;
        read_gauge(gauge); /* MKL loads its plugins when it is first asked */
    } else if (gauge.function) {
        provenance->is_known = false;
    }
}

static void add_backends(Survey *survey, const Module *module, const Vendor *vendor) {
    Provenance *provenance = survey->provenance;
    Gauge gauge = {&vendor->forwarding, vendor_function(module, vendor->forwarding.name)};
    if (gauge.function && provenance->switch_count < MOST_SWITCHES) {
        provenance->switches[provenance->switch_count++] = gauge;
        provenance->is_known &=
            !vendor->add_backends ||
            vendor->add_backends(gauge.function, survey->spelling, &survey->scope);
    } else if (gauge.function) {
        provenance->is_known = false;
    }
    for (const char *const *prefix = vendor->plugins; *prefix; prefix++) {
        for (const Module *plugin = NULL; (plugin = module_with_prefix(*prefix, plugin));) {
            add_file(provenance, plugin);
            scope_add(&survey->scope, plugin);
        }
    }
}

static void add_vendor(Survey *survey, const Module *module, const Vendor *vendor) {
    Provenance *provenance = survey->provenance;
    for (const SettingQuery *query = vendor->settings; query->name; query++) {
        add_gauge(provenance, module, query);
    }
    add_backends(survey, module, vendor);
    uint64_t variables = vendor_variables(vendor, module);
    provenance->identity = mix(provenance->identity, variables);
    provenance->minds_alignment |= vendor->minds_alignment;
    if (variables == 0 || vendor->has_unseen_backends) {
        keep_to_this_load(provenance);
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
    add_file(survey->provenance, module);
    for (size_t routine = 0; routine < ROUTINE_COUNT; routine++) {
        add_provider(survey, module, routine);
    }
    /* There is no telling which variables it reads, or when. */
    ElfObject object = elf_object_of(module);
    if (!has_vendor && (elf_import(&object, "getenv") || elf_import(&object, "secure_getenv"))) {
        keep_to_this_load(survey->provenance);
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

void provenance_survey(Provenance *provenance, Spelling spelling, const void *function) {
    static const SettingQuery tuning = {"ilaenv_", read_tuning, 0};
    const RoutineTraits *traits = traits_of(spelling_routine(spelling));
    const Module *module = module_at(function);
    /* OpenBLAS sums magnitudes from the first aligned element, and the estimators use such sums. */
    *provenance = (Provenance){.identity = machine_identity(),
                               .is_known = module != NULL,
                               .is_shareable = true,
                               .minds_alignment = traits->estimates};
    Survey survey = {
        .provenance = provenance,
        .spelling = spelling,
        .routines = {[OWN_ROUTINE] = spelling_name(in_fortran(spelling, spelling.family)),
                     [PRODUCT] = spelling_name(in_fortran(spelling, FAMILY_GEMM))}};
    scope_add(&survey.scope, module);
    for (size_t i = 0; i < survey.scope.count; i++) {
        add_module(&survey, survey.scope.items[i]);
    }
    if (traits->origin == ORIGIN_LAPACK && vendor_function(program_module(), tuning.name)) {
        add_gauge(provenance, program_module(), &tuning);
        add_file(provenance, program_module());
    }
    provenance->is_known &= has_every_candidate(&survey);
    provenance->forwarding = read_switches(provenance);
}
