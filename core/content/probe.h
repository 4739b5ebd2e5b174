/* A glance at a call, by which a sample picks the same products every time. */
#ifndef OPSCOPE_CORE_CONTENT_PROBE_H
#define OPSCOPE_CORE_CONTENT_PROBE_H

#include "core/call/call.h"

/* Equal wherever the product's fingerprint is. It reads small factors whole and a few scalars of
 * the others, so calls that differ may share it too. */
uint64_t probe_call(const Call *call);

/* Of one factor. */
uint64_t probe_factor(const Operand *operand);

#endif
