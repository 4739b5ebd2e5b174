#include "shim/cache/scratch.h"

#include "shim/cache/store.h"
#include "shim/host/slow_path.h"

#include <stdlib.h>

void *scratch_new(uint64_t bytes) {
    SlowPath slow_path = slow_path_enter();
    void *scratch = store_allows_buffer(bytes) ? malloc(bytes) : NULL;
    slow_path_leave(slow_path);
    return scratch;
}

char *scratch_copy(const Outputs *outputs) {
    char *block = scratch_new(outputs->bytes);
    if (block) {
        outputs_save(outputs, block);
    }
    return block;
}

void scratch_free(void *scratch) {
    if (scratch) {
        SlowPath slow_path = slow_path_enter();
        free(scratch);
        slow_path_leave(slow_path);
    }
}
