/* Sets of MPI ranks as text, with consecutive numbers as ranges: 0-3|6. */
#ifndef OPSCOPE_MINER_BASE_RANK_LIST_H
#define OPSCOPE_MINER_BASE_RANK_LIST_H

#include "core/base/error.h"
#include "miner/base/memory.h"

/* Ranges stay below this, so that a damaged one cannot fill the memory. */
enum { MOST_RANGED_RANKS = 1 << 20 };

/* Adds a `detail` pair, unless the set is empty. */
void rank_list_encode(const StringSet *ranks, const char *key, Text *detail);

/* Adds the ranks of that pair, if there is one, to the set. */
bool rank_list_decode(Span detail, const char *key, StringSet *ranks, Error *error);

/* "rank 3" or "ranks 0-3, 6", for a sentence. A long list is cut short. */
void add_rank_phrase(const StringSet *ranks, Text *phrase);

#endif
