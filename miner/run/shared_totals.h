/* The block in which all of a program's processes add up what their caches did. */
#ifndef OPSCOPE_MINER_RUN_SHARED_TOTALS_H
#define OPSCOPE_MINER_RUN_SHARED_TOTALS_H

#include "core/base/error.h"
#include "core/cache/totals.h"

/* Names it in this process's environment. It lasts as long as we do. NULL on failure. */
CacheTotals *share_totals(Error *error);

void reset_totals(CacheTotals *totals);

#endif
