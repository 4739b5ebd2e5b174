/* Sampling a program from outside, to say where the time beside its recorded calls went. */
#ifndef OPSCOPE_MINER_SAMPLER_SAMPLER_H
#define OPSCOPE_MINER_SAMPLER_SAMPLER_H

#include "core/base/text.h"
#include "miner/sampler/code_times.h"

#include <pthread.h>

/* Starts zeroed. */
typedef struct {
    int refusal; /* an errno; 0 where the system allows it */
    bool includes_kernel;
    Events *events;
    int stop;
    pthread_t reader;
    uint64_t began; /* by calendar_ns */
    CodeTimes times;
} Sampler;

/* An errno, or 0 where the system allows sampling. For the next second, sampler_start is quick. */
int sampling_refusal(void);

/* For a child that has yet to call exec. It starts a thread, so signals must be held. */
void sampler_start(Sampler *sampler, pid_t program);

/* Once the program has ended. */
void sampler_stop(Sampler *sampler);

/* Its `machine` and `profile` rows, as lines of a trace. */
void sampler_add_rows(const Sampler *sampler, Text *rows);

void sampler_free(Sampler *sampler);

#endif
