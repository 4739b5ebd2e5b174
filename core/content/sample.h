/* A few numbers from which the distance between two operands of one shape can be estimated. */
#ifndef OPSCOPE_CORE_CONTENT_SAMPLE_H
#define OPSCOPE_CORE_CONTENT_SAMPLE_H

#include "core/call/operand.h"

enum { SAMPLE_VALUES = 16 };

/* Up to 256 scalars, at places that depend on the shape alone, added with fixed signs into 16
 * sums. Signed sums keep distances on average, and see 16 times as much as 16 plain values. */
typedef struct {
    double values[SAMPLE_VALUES];
    double norm; /* of the scalars: as a divisor it is four times steadier than that of the sums */
} Sample;

/* May raise floating-point flags. */
void sample_take(const Operand *operand, Sample *sample);

/* Estimates |now - before| / |now| for two operands that are known to differ. 1 where `now` is
 * all zero. NaN, for unknown, where the samples agree or are not finite. */
double sample_distance(const Sample *now, const Sample *before);

#endif
