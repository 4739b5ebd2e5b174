#include "shim/callers/path_memo.h"

/* Premises are worth taking for a path that has come so often in a row. */
enum { LEAST_STREAK = 8 };

__attribute__((noinline)) uint64_t path_memo_renew(PathMemo *memo, const Interpreter *interpreter) {
    const Language *language = interpreter->language;
    uint64_t key = language->path_key(interpreter->state);
    memo->streak = key == memo->key && !memo->interpreter ? memo->streak + 1 : 0;
    memo->key = key;
    memo->interpreter = NULL;
    if (memo->streak == LEAST_STREAK && key != 0 && language->take_premises &&
        language->take_premises(interpreter->state, &memo->premises)) {
        memo->innermost_frame = language->innermost_frame(interpreter->state);
        memo->premises_end = premises_pad(memo->premises.items, memo->premises.count);
        memo->interpreter = interpreter;
    }
    return key;
}
