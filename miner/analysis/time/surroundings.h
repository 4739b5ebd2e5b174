/* What did the processes run on, and did their threads have the processors that they wanted? */
#ifndef OPSCOPE_MINER_ANALYSIS_TIME_SURROUNDINGS_H
#define OPSCOPE_MINER_ANALYSIS_TIME_SURROUNDINGS_H

#include "core/machine/machine.h"
#include "miner/analysis/time/elapsed.h"

/* A file with BLAS or LAPACK routines. Its strings are empty where unknown. */
typedef struct {
    char *path;
    char *computer; /* the path of the one that does its products, which may be itself */
    char *vendor, *config, *kernels;
    uint64_t threads; /* 0 where unknown */
    bool is_on_openmp;
} Library;

/* Equal for the files that share their threads and kernels. Of OpenBLAS, a process can have several
 * copies. */
static inline const char *library_family(const Library *library) {
    return library->vendor[0] && strcmp(library->vendor, "OpenBLAS") != 0 ? library->vendor
                                                                          : library->computer;
}

/* Whether another library can take its place. Wheels and Julia bring their own, renamed. */
bool can_be_replaced(const Library *library);

bool is_built_without_threads(const Library *library);

/* One process. */
typedef struct {
    uint64_t host;
    bool is_rank;
    uint64_t pool; /* the first library with several threads, as a digest; or 0 */
    bool has_second_pool;
    uint64_t pool_threads; /* the most that a library had */
    uint64_t threads;      /* the most that lived at once */
    Interval interval;     /* of its clocks' readings */
    double running_ns;
    double waiting; /* the share of its threads' time that they wanted a processor in vain */
    uint64_t most_delayed_ns;
    Interval idle_interval, idle_ns;
} ProcessLoad;

/* The processes together. */
typedef struct {
    uint64_t workers;          /* that ran at once on one host */
    uint64_t threaded_workers; /* of those, with a library that had several threads */
    uint64_t pool_threads, threads;
    bool has_second_pool, has_ranks;
    double running_ns;
    double waiting;         /* in the processes with such a library */
    double idle_processors; /* of the machine, on average */
} Load;

/* A zeroed one is empty. */
typedef struct {
    Library **libraries;
    size_t library_count;
    ProcessLoad **processes;
    size_t process_count;
    Machine machine; /* the best rates that were measured, and the processes' limits */
    Load load;       /* once finished */
} Surroundings;

/* The surroundings own what these return. The first takes the strings over. */
const Library *surroundings_add_library(Surroundings *surroundings, Library library);
ProcessLoad *surroundings_add_process(Surroundings *surroundings);

void surroundings_add_machine(Surroundings *surroundings, bool is_a_programs, Machine machine);

void process_load_add_pool(ProcessLoad *process, const Library *library, uint64_t threads);
void process_load_add_reading(ProcessLoad *process, uint64_t at, const ClockDetail *reading);

void surroundings_finish(Surroundings *surroundings);
void surroundings_free(Surroundings *surroundings);

#endif
