#include "shim/cache/setup.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/blas/invoke.h"
#include "shim/host/clock.h"
#include "shim/host/elf_object.h"
#include "shim/host/float_flags.h"
#include "shim/host/modules.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <xxhash.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

typedef enum { READS_NUMBER, READS_NAME, READS_TRAMPOLINE, READS_FLEXIBLAS, READS_TUNING } Reading;

static const struct {
    char name[28];
    Reading reading;
    int argument;
} GAUGES[] = {
    {"openblas_get_num_threads", READS_NUMBER, 0},
    {"openblas_get_corename", READS_NAME, 0},
    {"omp_get_max_threads", READS_NUMBER, 0},
    {"omp_in_parallel", READS_NUMBER, 0},
    {"MKL_Get_Max_Threads", READS_NUMBER, 0},
    {"MKL_Domain_Get_Max_Threads", READS_NUMBER, 1 /* BLAS */},
    {"MKL_Get_Dynamic", READS_NUMBER, 0},
    {"MKL_CBWR_Get", READS_NUMBER, -1 /* all of its settings */},
    {"MKL_CBWR_Get_Auto_Branch", READS_NUMBER, 0},
    {"bli_thread_get_num_threads", READS_NUMBER, 0},
    {"lbt_get_num_threads", READS_NUMBER, 0},
    {"lbt_get_config", READS_TRAMPOLINE, 0},
    {"flexiblas_get_num_threads", READS_NUMBER, 0},
    {"flexiblas_current_backend", READS_FLEXIBLAS, 0},
    {"ilaenv_", READS_TUNING, 0},
};

/* The last counts only where the program has its own. */
enum { TUNING_GAUGE = sizeof GAUGES / sizeof *GAUGES - 1 };

/* LAPACK asks ilaenv for block sizes and the like, and its own testers vary the answers. */
static uint64_t read_tuning(const void *function) {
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

/* libblastrampoline's configuration starts with its list of libraries, and each with its path. */
static uint64_t read_trampoline(const void *function) {
    const char *const *const *const *(*configuration)(void);
    bind_function(&configuration, function);
    uint64_t digest = 0;
    for (const char *const *const *library = *configuration(); library && *library; library++) {
        digest = fingerprint_bytes(digest, span_of(**library));
    }
    return digest;
}

static uint64_t read_gauge(Gauge gauge) {
    int (*number)(int);
    const char *(*name)(void);
    int (*backend)(char *, size_t);
    char buffer[256] = "";
    switch (GAUGES[gauge.kind].reading) {
    case READS_NUMBER:
        bind_function(&number, gauge.function);
        return (uint32_t)number(GAUGES[gauge.kind].argument);
    case READS_NAME:
        bind_function(&name, gauge.function);
        return fingerprint_bytes(0, span_of(name()));
    case READS_TRAMPOLINE:
        return read_trampoline(gauge.function);
    case READS_TUNING:
        return read_tuning(gauge.function);
    default:
        bind_function(&backend, gauge.function);
        backend(buffer, sizeof buffer);
        return fingerprint_bytes(0, span_of(buffer));
    }
}

WideDigest setup_read(const Setup *setup) {
    uint64_t words[MOST_GAUGES + 2] = {setup->identity, float_modes()};
    for (size_t i = 0; i < setup->gauge_count; i++) {
        words[i + 2] = read_gauge(setup->gauges[i]);
    }
    XXH128_hash_t digest = XXH3_128bits(words, (setup->gauge_count + 2) * sizeof *words);
    return (WideDigest){digest.low64, digest.high64};
}

/* Libraries pick kernels and block sizes by the processor, and LAPACK calls glibc's libm. */
static uint64_t identify_machine(void) {
    uint64_t identity =
        fingerprint_bytes(settings.cache.environment, span_of(gnu_get_libc_version()));
#ifdef __x86_64__
    /* Vendor, model, features and brand. The second word of leaf 1 names the core. */
    static const unsigned leaves[] = {0, 1, 7, 0x80000002, 0x80000003, 0x80000004};
    for (size_t i = 0; i < sizeof leaves / sizeof *leaves; i++) {
        unsigned words[4] = {0};
        __get_cpuid_count(leaves[i], 0, &words[0], &words[1], &words[2], &words[3]);
        words[1] = leaves[i] == 1 ? 0 : words[1];
        identity = fingerprint_bytes(identity, (Span){(const char *)words, sizeof words});
    }
#else
    uint64_t model = 0;
    if (getauxval(AT_HWCAP) & HWCAP_CPUID) {
        __asm__ volatile("mrs %0, midr_el1" : "=r"(model));
    }
    identity = mix(mix(mix(identity, model), getauxval(AT_HWCAP)), getauxval(AT_HWCAP2));
#endif
    return identity;
}

typedef struct {
    Setup *setup;
    Spelling spelling;
    size_t module_count;
    const Module *modules[MOST_GAUGES + 4];
} Survey;

static void keep_to_this_load(Setup *setup) {
    setup->is_shareable = false;
    setup->identity = mix(setup->identity, clock_ns());
}

/* By path, size and date. */
static void add_file(Survey *survey, const Module *module) {
    for (size_t i = 0; i < survey->module_count; i++) {
        module = module == survey->modules[i] ? NULL : module;
    }
    if (!module) {
        return;
    }
    survey->modules[survey->module_count++] = module;
    Text path = {0};
    struct stat file;
    if (module_add_file(module, &path) && stat(text_string(&path), &file) == 0) {
        uint64_t date = mix((uint64_t)file.st_mtim.tv_sec, (uint64_t)file.st_mtim.tv_nsec);
        survey->setup->identity = fingerprint_bytes(
            mix(mix(survey->setup->identity, date), (uint64_t)file.st_size), text_span(&path));
    } else {
        keep_to_this_load(survey->setup);
    }
    text_free(&path);
}

static const void *find_in(const Survey *survey, const Module *library, const char *name) {
    const void *renamed = module_symbol(library, renamed_like(survey->spelling, name).text);
    return renamed ? renamed : module_symbol(library, name);
}

static bool has_gauge(const Setup *setup, const void *function) {
    for (size_t i = 0; i < setup->gauge_count; i++) {
        if (setup->gauges[i].function == function) {
            return true;
        }
    }
    return false;
}

/* A gauge must not be unloaded before the function is. */
static void add_gauge(Survey *survey, Gauge gauge, bool is_needed_by_function) {
    Setup *setup = survey->setup;
    if (setup->gauge_count == MOST_GAUGES ||
        !(is_needed_by_function || module_is_permanent(module_at(gauge.function)))) {
        setup->is_usable = false;
        return;
    }
    setup->gauges[setup->gauge_count++] = gauge;
    setup->minds_alignment |= strncmp(GAUGES[gauge.kind].name, "MKL", 3) == 0;
    add_file(survey, module_at(gauge.function));
    /* It names its backend, and not the file. */
    if (GAUGES[gauge.kind].reading == READS_FLEXIBLAS) {
        keep_to_this_load(setup);
    }
}

static void add_library(Survey *survey, const Module *library, bool is_needed_by_function) {
    add_file(survey, library);
    for (unsigned kind = 0; kind < TUNING_GAUGE; kind++) {
        const void *function = find_in(survey, library, GAUGES[kind].name);
        if (function && !has_gauge(survey->setup, function)) {
            add_gauge(survey, (Gauge){function, kind}, is_needed_by_function);
        }
    }
}

/* The shim's own dladdr1 looks behind a thunk. */
static const Module *provider_of(const void *symbol) {
    Dl_info info;
    void *module = NULL;
    return symbol && dladdr1(symbol, &info, &module, RTLD_DL_LINKMAP) ? module : NULL;
}

static bool imports(const Module *library, const char *name) {
    ElfObject object = elf_object_of(library);
    for (size_t table = 0; table < RELOCATION_TABLES; table++) {
        for (size_t i = 0; i < object.relocations[table].count; i++) {
            const Elf64_Sym *symbol =
                &object.symbols[ELF64_R_SYM(object.relocations[table].items[i].r_info)];
            if (strcmp(object.names + symbol->st_name, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void survey_function(Setup *setup, Spelling spelling, const void *function) {
    static _Atomic(uint64_t) machine;
    machine = machine ? machine : identify_machine();
    const Module *library = module_at(function);
    /* OpenBLAS sums magnitudes from the first aligned element, and the estimators use such sums. */
    bool estimates = spelling.family == FAMILY_GECON || spelling.family == FAMILY_POCON;
    *setup = (Setup){.identity = machine,
                     .is_usable = library != NULL,
                     .is_shareable = true,
                     .minds_alignment = estimates};
    if (!library) {
        return;
    }
    Survey survey = {.setup = setup, .spelling = spelling};
    add_library(&survey, library, !module_is_program(library));
    /* LAPACK and CBLAS compute with whichever BLAS the loader has given them. */
    SymbolName gemm = renamed_like(spelling, "dgemm_");
    const Module *own = provider_of(module_symbol(library, gemm.text));
    const Module *global = provider_of(library_symbol(NULL, gemm.text));
    add_file(&survey, own);
    if (global && global != own && imports(library, gemm.text)) {
        add_library(&survey, global, false);
    }
    SymbolName tuning = renamed_like(spelling, GAUGES[TUNING_GAUGE].name);
    const void *ilaenv = library_symbol(NULL, tuning.text);
    if (family_origin(spelling.family) == ORIGIN_LAPACK && provider_of(ilaenv) &&
        module_is_program(provider_of(ilaenv))) {
        add_gauge(&survey, (Gauge){ilaenv, TUNING_GAUGE}, false);
    }
    if (spelling.family == FAMILY_GESV || spelling.family == FAMILY_POSV) {
        setup->solver = module_symbol(library, spelling_name(solver_spelling(spelling)).text);
    }
}

const Setup *setup_of(SetupSlot *slot, Spelling spelling, const void *function) {
    if (!slot->is_ready) {
        SlowPath slow_path = slow_path_enter();
        /* The others do not wait, since one of them may hold the loader's lock. */
        if (lock_try(&slot->lock)) {
            slot->setup = slot->setup ? slot->setup : malloc(sizeof *slot->setup);
            if (slot->setup && !slot->is_ready) {
                survey_function(slot->setup, spelling, function);
                slot->is_ready = true;
            }
            lock_release(&slot->lock);
        }
        slow_path_leave(slow_path);
    }
    return slot->is_ready && slot->setup->is_usable ? slot->setup : NULL;
}
