/* Summaries of a few measurements. */
#ifndef OPSCOPE_MINER_BASE_STATISTICS_H
#define OPSCOPE_MINER_BASE_STATISTICS_H

#include <stddef.h>

/* Of one value or more, which it sorts. */
double median(double *values, size_t count);

#endif
