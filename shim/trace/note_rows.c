#include "shim/trace/note_rows.h"

#include "core/base/file.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "shim/host/modules.h"

#include <stdlib.h>

static void write_once(Output *output, RowKind kind, const char *key, const char *value) {
    if (!lock_take(&output->notes_lock)) {
        return;
    }
    MapEntry *written = map_insert(&output->written_notes, fingerprint_bytes(kind, span_of(value)));
    bool is_new = written && written->number++ == 0;
    lock_release(&output->notes_lock);
    if (is_new) {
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
    /* libblas.so.3 is a link to whichever BLAS the system has chosen. */
    char *path = library ? real_path(library->l_name) : NULL;
    if (library) {
        write_once(output, ROW_LIBRARY, "blas", path ? path : module_name(library));
    }
    free(path);
}
