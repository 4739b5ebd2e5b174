#include "shim/trace/note_rows.h"

#include "core/base/file.h"
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "shim/host/modules.h"

#include <stdlib.h>

static bool is_new(Output *output, uint64_t key) {
    if (!lock_take(&output->notes_lock)) {
        return false;
    }
    MapEntry *written = map_insert(&output->written_notes, nonzero(key));
    bool is_first = written && written->number++ == 0;
    lock_release(&output->notes_lock);
    return is_first;
}

static void write_once(Output *output, RowKind kind, const char *key, const char *value) {
    if (is_new(output, fingerprint_bytes(kind, span_of(value)))) {
        Text detail = {0};
        detail_add(&detail, key, value);
        output_write_row(output, &(TraceRow){.kind = kind, .detail = text_span(&detail)});
        text_free(&detail);
    }
}

void note_remark(Output *output, const char *sentence) {
    write_once(output, ROW_NOTE, "text", sentence);
}

void note_library(Output *output, const void *function) {
    const Module *library = module_at(function);
    if (!library || !is_new(output, mix((uintptr_t)library, module_stamp(function)))) {
        return;
    }
    /* libblas.so.3 is a link to whichever BLAS the system has chosen. */
    char *path = real_path(library->l_name);
    write_once(output, ROW_LIBRARY, "blas", path ? path : module_name(library));
    free(path);
}
