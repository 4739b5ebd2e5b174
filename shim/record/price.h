/* What a call and its fingerprints are expected to take, for the budget to decide by. */
#ifndef OPSCOPE_SHIM_RECORD_PRICE_H
#define OPSCOPE_SHIM_RECORD_PRICE_H

#include "shim/record/sites.h"

/* The price holds for the factor that it puts in `witnessed`. */
Price price_of(const ThreadSite *site, const Callee *callee, const Call *call, Role *witnessed);

#endif
