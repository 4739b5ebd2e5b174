#include "shim/blas/vendors.h"

#include "core/base/file.h"
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "shim/blas/trampoline.h"
#include "shim/host/settings.h"

#include <stdatomic.h>
#include <stdlib.h>

static uint64_t read_number(const void *function, int argument) {
    int (*number)(int);
    bind_function(&number, function);
    return (uint32_t)number(argument);
}

static uint64_t read_name(const void *function, int argument) {
    const char *(*name)(int);
    bind_function(&name, function);
    return fingerprint_bytes(0, span_of(name(argument)));
}

static uint64_t read_copied_name(const void *function, int argument) {
    (void)argument;
    int (*copy_name)(char *, size_t);
    char name[256] = "";
    bind_function(&copy_name, function);
    copy_name(name, sizeof name);
    return fingerprint_bytes(0, span_of(name));
}

static void add_answer(Text *detail, const char *key, const void *function, int argument) {
    const char *(*answer)(int);
    const char *text = bind_function(&answer, function) ? answer(argument) : NULL;
    if (text) {
        detail_add(detail, key, text);
    }
}

static void describe_openblas(const Module *module, Text *detail) {
    enum { ON_OPENMP = 2 };
    const void *threading = vendor_function(module, "openblas_get_parallel");
    add_answer(detail, "config", vendor_function(module, "openblas_get_config"), 0);
    add_answer(detail, "kernels", vendor_function(module, "openblas_get_corename"), 0);
    if (threading && read_number(threading, 0) == ON_OPENMP) {
        detail_add(detail, "openmp", "1");
    }
}

static void describe_mkl(const Module *module, Text *detail) {
    struct {
        int major, minor, update, patch;
        const char *status, *build, *processor, *platform, *room[4];
    } version = {0};
    void (*fill)(void *);
    if (bind_function(&fill, vendor_function(module, "MKL_Get_Version"))) {
        fill(&version);
        text_format(detail, " config=%d.%d", version.major, version.update);
        detail_add(detail, "kernels", version.processor ? version.processor : "");
    }
}

static void describe_blis(const Module *module, Text *detail) {
    const void *architecture = vendor_function(module, "bli_arch_query_id");
    add_answer(detail, "config", vendor_function(module, "bli_info_get_version_str"), 0);
    if (architecture) {
        add_answer(detail, "kernels", vendor_function(module, "bli_arch_string"),
                   (int)read_number(architecture, 0));
    }
}

/* Debian's libblas.so.3 of BLIS exports nothing but BLAS. */
void describe_unmarked(const Module *module, Text *detail) {
    char *path = module ? real_path(module->l_name) : NULL;
    if (path && strstr(path, "/blis-")) {
        const char *threads = getenv("BLIS_NUM_THREADS");
        threads = threads ? threads : getenv("OMP_NUM_THREADS");
        bool is_serial = strstr(path, "/blis-serial/") != NULL;
        uint64_t count = threads && !is_serial ? strtoul(threads, NULL, 10) : 1;
        detail_add(detail, "vendor", "BLIS");
        detail_add(detail, "config", is_serial ? "SINGLE_THREADED" : "");
        detail_add_number(detail, "threads", count > 1 ? count : 1);
    }
    free(path);
}

static void describe_flexiblas(const Module *module, Text *detail) {
    int (*copy_name)(char *, size_t);
    char name[256] = "";
    bind_function(&copy_name, vendor_function(module, "flexiblas_current_backend"));
    copy_name(name, sizeof name);
    detail_add(detail, "kernels", name);
}

enum { MKL_BLAS_DOMAIN = 1, MKL_LAPACK_DOMAIN = 5, MKL_ALL_OF_CBWR = -1 };

#define NUMBER(name)                                                                               \
    { name, read_number, 0 }

static const Vendor VENDORS[] = {
    {.name = "OpenBLAS",
     .describe = describe_openblas,
     .marker = "openblas_get_config",
     .files = {"libopenblas", "libscipy_openblas"},
     .thread_count = "openblas_get_num_threads",
     .allows_conjugate_only = true,
     .settings = {NUMBER("openblas_get_num_threads"), {"openblas_get_corename", read_name, 0}},
     .variables = {"OPENBLAS_", "GOTO"}},

    {.name = "MKL",
     .describe = describe_mkl,
     .marker = "MKL_Get_Max_Threads",
     .files = {"libmkl_"},
     .thread_count = "MKL_Get_Max_Threads",
     .settings = {NUMBER("MKL_Get_Max_Threads"),
                  {"MKL_Domain_Get_Max_Threads", read_number, MKL_BLAS_DOMAIN},
                  {"MKL_Domain_Get_Max_Threads", read_number, MKL_LAPACK_DOMAIN},
                  NUMBER("MKL_Get_Num_Stripes"),
                  NUMBER("MKL_Get_Dynamic"),
                  {"MKL_CBWR_Get", read_number, MKL_ALL_OF_CBWR},
                  NUMBER("MKL_CBWR_Get_Auto_Branch")},
     .variables = {"MKL_"},
     .reads_variables_late = true,
     .minds_alignment = true,
     .plugins = {"libmkl_intel_thread", "libmkl_gnu_thread", "libmkl_tbb_thread",
                 "libmkl_sequential"}},

    /* MKL linked into another library, as in PyTorch's wheels, has only its inner names. */
    {.name = "MKL",
     .marker = "mkl_serv_get_max_threads",
     .thread_count = "mkl_serv_get_max_threads",
     .settings = {NUMBER("mkl_serv_get_max_threads"),
                  {"mkl_serv_domain_get_max_threads", read_number, MKL_BLAS_DOMAIN},
                  {"mkl_serv_domain_get_max_threads", read_number, MKL_LAPACK_DOMAIN},
                  NUMBER("mkl_serv_get_num_stripes"),
                  NUMBER("mkl_serv_get_dynamic"),
                  {"mkl_serv_cbwr_get", read_number, MKL_ALL_OF_CBWR},
                  NUMBER("mkl_serv_cbwr_get_auto_branch")},
     .variables = {"MKL_"},
     .reads_variables_late = true,
     .minds_alignment = true},

    {.name = "BLIS",
     .describe = describe_blis,
     .marker = "bli_thread_get_num_threads",
     .files = {"libblis", "libflame"},
     .thread_count = "bli_thread_get_num_threads",
     .settings = {NUMBER("bli_thread_get_num_threads"), NUMBER("bli_thread_get_jc_nt"),
                  NUMBER("bli_thread_get_pc_nt"), NUMBER("bli_thread_get_ic_nt"),
                  NUMBER("bli_thread_get_jr_nt"), NUMBER("bli_thread_get_ir_nt"),
                  NUMBER("bli_arch_query_id")},
     .variables = {"BLIS_"},
     .reads_variables_late = true},

    {.name = "FlexiBLAS",
     .describe = describe_flexiblas,
     .marker = "flexiblas_current_backend",
     .files = {"libflexiblas"},
     .thread_count = "flexiblas_get_num_threads",
     .settings = {NUMBER("flexiblas_get_num_threads")},
     .forwarding = {"flexiblas_current_backend", read_copied_name, 0},
     .plugins = {"libflexiblas_"},
     .has_unseen_backends = true},

    {.name = "libblastrampoline",
     .marker = "lbt_get_config",
     .files = {"libblastrampoline"},
     .thread_count = "lbt_get_num_threads",
     .forwarding = {"lbt_get_config", trampoline_read, 0},
     .add_backends = trampoline_add_backends},

    /* Netlib's has no symbol of its own, and others borrow its files' names. */
    {.files = {"libblas.", "libblas64.", "libcblas", "liblapack"}},

    {.marker = "omp_get_max_threads",
     .settings = {NUMBER("omp_get_max_threads"), NUMBER("omp_in_parallel"),
                  NUMBER("omp_get_dynamic"), NUMBER("omp_get_thread_limit"),
                  NUMBER("omp_get_max_active_levels")}},

    {.marker = "LAPACKE_get_nancheck", .variables = {"LAPACKE_"}},

    /* R reads many variables, but none for its LINPACK. */
    {.marker = "dqrdc2_", .files = {"libRlapack"}},
};

static const Vendor *const VENDORS_END = VENDORS + sizeof VENDORS / sizeof *VENDORS;

static const Elf64_Sym *find_renamed(const ElfObject *object, const char *name) {
    const Elf64_Sym *symbol = NULL;
    for (Renaming renaming = 0; name && renaming < RENAMING_COUNT && !symbol; renaming++) {
        SymbolName renamed = renamed_like((Spelling){.renaming = renaming}, name);
        symbol = elf_next_definition(object, renamed.text, NULL);
    }
    return symbol;
}

static const Vendor *next_vendor(const ElfObject *object, const Vendor *previous) {
    const Vendor *vendor = previous ? previous + 1 : VENDORS;
    while (vendor < VENDORS_END && !find_renamed(object, vendor->marker)) {
        vendor++;
    }
    return vendor < VENDORS_END ? vendor : NULL;
}

const Vendor *next_vendor_of(const Module *module, const Vendor *previous) {
    ElfObject object = elf_object_of(module);
    return next_vendor(&object, previous);
}

bool returns_into_vendor(const char *return_address) {
    const Vendor *vendor = VENDORS;
    while (vendor < VENDORS_END && !returns_into(return_address, vendor->files)) {
        vendor++;
    }
    return vendor < VENDORS_END;
}

const void *vendor_function(const Module *module, const char *name) {
    ElfObject object = elf_object_of(module);
    const Elf64_Sym *symbol = find_renamed(&object, name);
    return symbol ? elf_value_of(&object, symbol) : NULL;
}

typedef struct {
    const Elf64_Dyn *library; /* its dynamic section, which stands for it */
    const Vendor *vendor;
    _Atomic(uint64_t) variables;
} Load;

enum { MOST_LOADS = 64 };

static Load loads[MOST_LOADS];
static atomic_size_t load_count;

static Load *find_load(const Vendor *vendor, const Elf64_Dyn *library) {
    for (size_t i = 0; i < load_count; i++) {
        if (loads[i].vendor == vendor && loads[i].library == library) {
            return &loads[i];
        }
    }
    return NULL;
}

/* One that is met again may or may not have been loaded anew. */
void vendors_note_load(const ElfObject *object) {
    for (const Vendor *vendor = NULL; (vendor = next_vendor(object, vendor));) {
        uint64_t variables = environment_digest(vendor->variables);
        Load *load = find_load(vendor, object->dynamic);
        if (load && load->variables != variables) {
            load->variables = 0;
        } else if (!load && load_count < MOST_LOADS) {
            loads[load_count] = (Load){object->dynamic, vendor, variables};
            load_count++;
        }
    }
}

uint64_t vendor_variables(const Vendor *vendor, const Module *module) {
    const Load *load = find_load(vendor, module->l_ld);
    uint64_t at_load = load ? load->variables : 0;
    bool is_unsure =
        vendor->reads_variables_late && environment_digest(vendor->variables) != at_load;
    return is_unsure ? 0 : at_load;
}
