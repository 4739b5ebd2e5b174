#include "miner/tune/choices.h"

#include "miner/advice/library_words.h"
#include "miner/findings/causes.h"
#include "miner/run/launch.h"
#include "miner/trial/installed.h"

#include <stdlib.h>

static Choice *add_choice(Choices *choices) {
    choices->items = with_room(choices->items, choices->count, sizeof(Choice));
    choices->items[choices->count] = (Choice){0};
    return &choices->items[choices->count++];
}

static bool is_untuned(const Symptoms *symptoms) {
    return symptoms->replaceable &&
           kernel_shortfall(symptoms->replaceable, &symptoms->machine) == 0;
}

/* A reference BLAS can win only where a tuned one spends its time on setting out. */
static void list_libraries(const Symptoms *symptoms, Choices *choices) {
    StringSet installed = symptoms->replaceable ? installed_libraries() : (StringSet){0};
    for (InstalledMake make = 0; make < MAKE_COUNT; make++) {
        for (size_t i = 0; i < installed.count; i++) {
            const char *path = installed.items[i];
            if (installed_make(path) == make && needs_no_quotes(path) &&
                !is_same_file(path, symptoms->replaceable->computer) &&
                (make != MAKE_REFERENCE || symptoms->makes_tiny_calls)) {
                add_choice(choices)->preload = copy_string(path);
            }
        }
    }
    string_set_free(&installed);
}

static void list_kernels(const Symptoms *symptoms, Choices *choices) {
    static const VectorLevel WIDTHS[] = {VECTORS_AVX512, VECTORS_AVX2};
    for (size_t i = 0; symptoms->runs_old_kernels && i < sizeof WIDTHS / sizeof *WIDTHS; i++) {
        if (WIDTHS[i] <= symptoms->machine.vectors) {
            string_set_format(&add_choice(choices)->variables, "OPENBLAS_CORETYPE=%s",
                              newest_kernels(&(Machine){.vectors = WIDTHS[i]}));
        }
    }
}

static void set_threads(Choice *choice, const ThreadPool *pools, size_t count, uint64_t threads) {
    for (const ThreadPool *pool = pools; pool < pools + count; pool++) {
        string_set_format(&choice->variables, "%s=%s", pool->variable, digits_of(threads).text);
    }
}

/* OpenBLAS has threads of its own, and the others have OpenMP's. */
static void let_sleep(Choice *choice, const ThreadPool *pools, size_t count) {
    for (const ThreadPool *pool = pools; pool < pools + count; pool++) {
        string_set_add(&choice->variables, starts_with(pool->variable, "OPENBLAS")
                                               ? "OPENBLAS_THREAD_TIMEOUT=4"
                                               : "OMP_WAIT_POLICY=passive");
    }
}

static void list_threads(const Symptoms *symptoms, const ThreadPool *pools, size_t count,
                         Choices *choices) {
    uint64_t present = 0;
    for (size_t i = 0; i < count; i++) {
        present = larger(present, pools[i].threads);
    }
    const Load *load = &symptoms->surroundings->load;
    double cores = usable_cores(&symptoms->machine);
    uint64_t fair = (uint64_t)fmax(1, cores / fmax(1, (double)load->workers));
    const uint64_t counts[] = {fair, 1, fair / 2, fair >= 16 ? fair / 4 : 0, (uint64_t)ceil(cores)};
    bool spinning_is_likeliest = symptoms->waits && present == fair && present > 1;
    if (spinning_is_likeliest) {
        let_sleep(add_choice(choices), pools, count);
    }
    Map listed = {0};
    for (size_t i = 0; count > 0 && i < sizeof counts / sizeof *counts; i++) {
        bool crowds = counts[i] > fair && load->workers > 1;
        if (counts[i] && counts[i] != present && !crowds &&
            map_entry(&listed, counts[i])->number++ == 0) {
            set_threads(add_choice(choices), pools, count, counts[i]);
        }
    }
    map_free(&listed);
    if (!spinning_is_likeliest && larger(present, fair) > 1) {
        Choice *choice = add_choice(choices);
        set_threads(choice, pools, present == 1 ? count : 0, fair);
        let_sleep(choice, pools, count);
    }
}

/* Returns their count. */
static size_t blas_pools(const Symptoms *symptoms, const Setup *best,
                         ThreadPool pools[MOST_POOLS]) {
    const Choice *library = best->choices[KNOB_LIBRARY];
    const char *variable = library ? installed_thread_variable(library->preload) : NULL;
    if (variable) {
        pools[0] = default_pool(variable, &symptoms->machine);
        return 1;
    }
    memcpy(pools, symptoms->pools, sizeof symptoms->pools);
    return symptoms->pool_count;
}

static void list_blas_threads(const Symptoms *symptoms, const Setup *best, Choices *choices) {
    ThreadPool pools[MOST_POOLS];
    size_t count = blas_pools(symptoms, best, pools);
    if (count > 0) {
        list_threads(symptoms, pools, count, choices);
    }
    for (size_t i = 0; i < count; i++) {
        if (starts_with(pools[i].variable, "MKL") && symptoms->machine.shares_cores) {
            Choice *choice = add_choice(choices);
            set_threads(choice, &pools[i], 1, (uint64_t)usable_processors(&symptoms->machine));
            string_set_add(&choice->variables, "MKL_DYNAMIC=false");
        }
    }
}

static void list_openmp(const Symptoms *symptoms, const Setup *best, Choices *choices) {
    ThreadPool own = default_pool("OMP_NUM_THREADS", &symptoms->machine);
    ThreadPool pools[MOST_POOLS];
    bool is_tried = false;
    for (size_t i = blas_pools(symptoms, best, pools); i-- > 0;) {
        is_tried |= strcmp(pools[i].variable, own.variable) == 0;
    }
    if (symptoms->has_own_openmp && !is_tried) {
        list_threads(symptoms, &own, 1, choices);
    }
    if (symptoms->has_own_openmp && own.threads > 1 && !symptoms->waits) {
        string_set_add(&add_choice(choices)->variables, "OMP_WAIT_POLICY=active");
    }
}

/* Blocks of up to 32 MiB come from the heap, which keeps up to 1 GiB of freed ones. */
static void list_malloc(const Symptoms *symptoms, Choices *choices) {
    const char *own = variable_or_empty("GLIBC_TUNABLES");
    if (symptoms->faults_often && !strstr(own, "_threshold")) {
        string_set_format(&add_choice(choices)->variables,
                          "GLIBC_TUNABLES=%s%sglibc.malloc.mmap_threshold=%d"
                          ":glibc.malloc.trim_threshold=%d",
                          own, own[0] ? ":" : "", 1 << 25, 1 << 30);
    }
}

static void list_cache(const Symptoms *symptoms, Choices *choices) {
    char shim[PATH_MAX];
    Error error;
    bool has_shim = find_shim(shim, &error) && needs_no_quotes(shim);
    for (Level level = 0; has_shim && level < LEVEL_COUNT; level++) {
        if (level_pays(&symptoms->run_gain, level)) {
            Choice *choice = add_choice(choices);
            *choice = (Choice){.preload = copy_string(shim),
                               .launcher = format_string("opscope run%s", LEVELS[level].option),
                               .needs_comparison = level == LEVEL_EQUIVALENT};
            string_set_add(&choice->variables, "OPSCOPE_CACHE=memory");
            if (level > LEVEL_SAME_BITS) {
                string_set_format(&choice->variables, "%s=1", LEVELS[level].variable);
            }
        }
    }
}

void order_knobs(const Symptoms *symptoms, Knob order[KNOB_COUNT]) {
    static const Knob ORDERS[][KNOB_COUNT] = {
        {KNOB_KERNELS, KNOB_THREADS, KNOB_CACHE, KNOB_MALLOC, KNOB_OPENMP, KNOB_LIBRARY},
        {KNOB_LIBRARY, KNOB_KERNELS, KNOB_THREADS, KNOB_CACHE, KNOB_MALLOC, KNOB_OPENMP},
    };
    memcpy(order, ORDERS[is_untuned(symptoms)], sizeof *ORDERS);
}

Choices list_choices(Knob knob, const Symptoms *symptoms, const Setup *best) {
    Choices choices = {0};
    switch (knob) {
    case KNOB_LIBRARY:
        list_libraries(symptoms, &choices);
        break;
    case KNOB_KERNELS:
        list_kernels(symptoms, &choices);
        break;
    case KNOB_THREADS:
        list_blas_threads(symptoms, best, &choices);
        break;
    case KNOB_OPENMP:
        list_openmp(symptoms, best, &choices);
        break;
    case KNOB_MALLOC:
        list_malloc(symptoms, &choices);
        break;
    default:
        list_cache(symptoms, &choices);
    }
    return choices;
}

void choices_free(Choices *choices) {
    for (size_t i = 0; i < choices->count; i++) {
        choice_free(&choices->items[i]);
    }
    free(choices->items);
}

const char *suggest_package(const Symptoms *symptoms) {
    const Library *library = symptoms->replaceable;
    bool wants_threads = library && is_built_without_threads(library) &&
                         usable_cores(&symptoms->machine) >= 2 && !symptoms->makes_tiny_calls;
    if (!is_untuned(symptoms) && !wants_threads) {
        return NULL;
    }
    StringSet installed = installed_libraries();
    bool has_openblas = false;
    for (size_t i = 0; i < installed.count; i++) {
        has_openblas |= installed_make(installed.items[i]) == MAKE_OPENBLAS &&
                        installed_thread_variable(installed.items[i]);
    }
    string_set_free(&installed);
    if (has_openblas) {
        return NULL;
    }
    return wants_threads ? "Its OpenBLAS has no threads. The package libopenblas0-pthread would "
                           "probably help: install it, and tune again."
                         : "Its BLAS is not a tuned one. " INSTALL_OPENBLAS ", and tune again.";
}
