/* A thread's latest interpreted path. Compiled code may make millions of calls under one, and its
 * premises are much quicker to check than its frames are to read. */
#ifndef OPSCOPE_SHIM_CALLERS_PATH_MEMO_H
#define OPSCOPE_SHIM_CALLERS_PATH_MEMO_H

#include "shim/callers/interpreters.h"

/* Starts zeroed. */
typedef struct {
    const Interpreter *interpreter; /* NULL while there are no premises */
    const void *innermost_frame;
    uint64_t key;
    unsigned streak; /* of readings that gave this key */
    const Premise *premises_end;
    PathPremises premises;
} PathMemo;

/* Reads the frames. */
uint64_t path_memo_renew(PathMemo *memo, const Interpreter *interpreter);

/* As the language's path_key. */
static inline uint64_t path_memo_key(PathMemo *memo, const Interpreter *interpreter) {
    bool holds =
        memo->interpreter == interpreter &&
        interpreter->language->innermost_frame(interpreter->state) == memo->innermost_frame &&
        premises_hold(memo->premises.items, memo->premises_end);
    return holds ? memo->key : path_memo_renew(memo, interpreter);
}

#endif
