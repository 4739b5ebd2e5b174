/* Mining bytes in memory as if they were a file. */
#ifndef OPSCOPE_TESTS_FUZZ_LOAD_BYTES_H
#define OPSCOPE_TESTS_FUZZ_LOAD_BYTES_H

#include "miner/files/load.h"

/* As load_input, for a file with this content. */
bool load_bytes(Span content, Mining *mining, Error *error);

#endif
