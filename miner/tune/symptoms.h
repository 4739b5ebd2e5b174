/* What one recorded run shows about the settings that could matter. */
#ifndef OPSCOPE_MINER_TUNE_SYMPTOMS_H
#define OPSCOPE_MINER_TUNE_SYMPTOMS_H

#include "miner/findings/cache_gain.h"
#include "miner/trial/footprint.h"

/* The threads that one variable sets. */
typedef struct {
    const char *variable;
    uint64_t threads;
} ThreadPool;

enum { MOST_POOLS = 4 };

/* It borrows from the findings' mining. */
typedef struct {
    const Surroundings *surroundings;
    Machine machine;
    ThreadPool pools[MOST_POOLS]; /* of the BLAS libraries that it called */
    size_t pool_count;
    bool has_own_openmp; /* apart from its BLAS */
    bool waits;          /* its threads, for processors */
    bool runs_old_kernels;
    const Library *replaceable; /* the busiest library that another could replace; or NULL */
    bool makes_tiny_calls;      /* to that one */
    bool faults_often;
    RunGain run_gain;
} Symptoms;

Symptoms read_symptoms(const Findings *findings, const Footprint *footprint, double seconds);

/* With the threads that it gets unless the program says otherwise. */
ThreadPool default_pool(const char *variable, const Machine *machine);

#endif
