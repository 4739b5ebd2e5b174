/* The times of one setup's runs, and whether it is faster than another by more than the noise. */
#ifndef OPSCOPE_MINER_TUNE_TIMINGS_H
#define OPSCOPE_MINER_TUNE_TIMINGS_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_TIMINGS = 64 };

/* A zeroed one is empty. */
typedef struct {
    double seconds[MOST_TIMINGS];
    size_t count;
} Timings;

void timings_add(Timings *timings, double seconds);

/* Both of one timing or more. */
double timings_median(const Timings *timings);
double timings_least(const Timings *timings);

typedef struct {
    double speedup;
    double low, high; /* its range, at a confidence of 95% */
} Gain;

/* From the last `pairs` timings of each, since the earlier ones chose this setup and so flatter it.
 * The noise is judged from them all. Each has two or more. */
Gain measure_gain(const Timings *plain, const Timings *tuned, size_t pairs);

#endif
