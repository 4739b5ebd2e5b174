#include "miner/tune/symptoms.h"

#include "miner/advice/library_words.h"
#include "miner/findings/causes.h"
#include "miner/run/launch.h"
#include "miner/sampler/known_files.h"

#include <stdlib.h>

static const double LEAST_SHARE = 0.01, LEAST_WAITING = 0.1, LEAST_KERNEL_SHARE = 0.1;
enum { TINY_CALL_FLOPS = 4096, LEAST_FAULTS_PER_SECOND = 2000 };

ThreadPool default_pool(const char *variable, const Machine *machine) {
    uint64_t own = strtoull(variable_or_empty(variable), NULL, 10);
    uint64_t threads = own ? own : strtoull(variable_or_empty("OMP_NUM_THREADS"), NULL, 10);
    uint64_t unset = starts_with(variable, "BLIS") ? 1 : machine->processors;
    return (ThreadPool){variable, threads ? threads : unset};
}

static void add_pool(Symptoms *symptoms, const Library *library) {
    if (kernel_shortfall(library, &symptoms->machine) == 0 || is_built_without_threads(library)) {
        return;
    }
    const char *variable = thread_variable(library);
    ThreadPool *pool = symptoms->pools;
    while (pool < symptoms->pools + symptoms->pool_count && strcmp(pool->variable, variable) != 0) {
        pool++;
    }
    symptoms->pool_count += pool == symptoms->pools + symptoms->pool_count;
    uint64_t threads =
        library->threads ? library->threads : default_pool(variable, &symptoms->machine).threads;
    *pool = (ThreadPool){variable, larger(pool->threads, threads)};
}

static void read_library(Symptoms *symptoms, const Findings *findings, const Library *library,
                         double *busiest_share) {
    double share = 0;
    double calls = 0;
    double flops = 0;
    for (const Finding *site = findings->sites; site < findings->sites + findings->site_count;
         site++) {
        if (site->site->library &&
            strcmp(library_family(site->site->library), library_family(library)) == 0) {
            share += site_share(findings, site);
            calls += (double)site->site->tally.calls;
            flops += (double)site->site->tally.flops;
        }
    }
    add_pool(symptoms, library);
    symptoms->runs_old_kernels |=
        share >= LEAST_SHARE && kernel_shortfall(library, &symptoms->machine) > 1;
    if (can_be_replaced(library) && share > *busiest_share) {
        *busiest_share = share;
        symptoms->replaceable = library;
        symptoms->makes_tiny_calls = flops < TINY_CALL_FLOPS * calls;
    }
}

/* A team of one leaves no samples in the runtime, and a variable is then the only sign. */
static bool has_own_openmp(const Findings *findings) {
    static const char *const RUNTIMES[] = {"libgomp", "libomp", "libiomp", NULL};
    const Mining *mining = findings->mining;
    for (const MapEntry *entry = NULL; (entry = map_next(&mining->profile.code, entry));) {
        const SampledCode *code = entry->pointer;
        if (file_starts_with_any(code->library, RUNTIMES) || strstr(code->function, "_omp_fn")) {
            return true;
        }
    }
    const Load *load = &mining->surroundings.load;
    return variable_or_empty("OMP_NUM_THREADS")[0] ||
           (mining->profile.runs == 0 && load->threads > load->pool_threads);
}

Symptoms read_symptoms(const Findings *findings, const Footprint *footprint, double seconds) {
    const Surroundings *surroundings = &findings->mining->surroundings;
    Symptoms symptoms = {
        .surroundings = surroundings,
        .machine = surroundings->machine.processors ? surroundings->machine : machine_survey(""),
        .has_own_openmp = has_own_openmp(findings),
        .waits = surroundings->load.waiting >= LEAST_WAITING,
        .faults_often = footprint->kernel_seconds >= LEAST_KERNEL_SHARE * seconds &&
                        footprint->page_faults >= LEAST_FAULTS_PER_SECOND * seconds,
        .run_gain = program_run_gain(findings)};
    double busiest_share = LEAST_SHARE;
    for (size_t i = 0; i < surroundings->library_count; i++) {
        read_library(&symptoms, findings, surroundings->libraries[i], &busiest_share);
    }
    return symptoms;
}
