#include "miner/tune/timings.h"

#include "miner/base/statistics.h"

#include <math.h>

void timings_add(Timings *timings, double seconds) {
    if (timings->count < MOST_TIMINGS) {
        timings->seconds[timings->count++] = seconds;
    }
}

double timings_median(const Timings *timings) {
    Timings copy = *timings;
    return median(copy.seconds, copy.count);
}

double timings_least(const Timings *timings) {
    double least = timings->seconds[0];
    for (size_t i = 1; i < timings->count; i++) {
        least = fmin(least, timings->seconds[i]);
    }
    return least;
}

static double mean_logarithm(const Timings *timings, size_t last) {
    double sum = 0;
    for (size_t i = timings->count - last; i < timings->count; i++) {
        sum += log(timings->seconds[i]);
    }
    return sum / (double)last;
}

static double squared_deviations(const Timings *timings) {
    double mean = mean_logarithm(timings, timings->count);
    double sum = 0;
    for (size_t i = 0; i < timings->count; i++) {
        sum += pow(log(timings->seconds[i]) - mean, 2);
    }
    return sum;
}

/* The quantile at 97.5% of Student's t, within 2% from two degrees of freedom on. */
static double t_quantile(double freedom) {
    return 1.96 + 2.4 / freedom + 4.5 / (freedom * freedom);
}

Gain measure_gain(const Timings *plain, const Timings *tuned, size_t pairs) {
    double freedom = (double)(plain->count + tuned->count - 2);
    double variance = (squared_deviations(plain) + squared_deviations(tuned)) / freedom;
    double margin = t_quantile(freedom) * sqrt(2 * variance / (double)pairs);
    double gain = mean_logarithm(plain, pairs) - mean_logarithm(tuned, pairs);
    return (Gain){exp(gain), exp(gain - margin), exp(gain + margin)};
}
