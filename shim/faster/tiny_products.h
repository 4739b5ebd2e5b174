/* The short cut to the faster ways for a gemm that is too small for the cache. Describing such a
 * call would take longer than the library does. The answers are those of faster_answer. */
#ifndef OPSCOPE_SHIM_FASTER_TINY_PRODUCTS_H
#define OPSCOPE_SHIM_FASTER_TINY_PRODUCTS_H

#include "shim/faster/faster_way.h"

typedef enum { TINY_SERVED, TINY_FOR_ROUTINE, TINY_UNDECIDED } TinyOutcome;

/* Unless every way is forced or verified. */
TinyOutcome try_tiny_product(FasterLibrary *library, Dialect dialect, const Arguments *arguments);

#endif
