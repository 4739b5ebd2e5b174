#include "shim/trace/note_rows.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"

bool is_first_note(Output *output, uint64_t key) {
    if (!lock_take(&output->notes_lock)) {
        return false;
    }
    MapEntry *written = map_insert(&output->written_notes, nonzero(key));
    bool is_first = written && written->number++ == 0;
    lock_release(&output->notes_lock);
    return is_first;
}

void note_remark(Output *output, const char *sentence) {
    if (is_first_note(output, fingerprint_bytes(0, span_of(sentence)))) {
        Text detail = {0};
        detail_add(&detail, "text", sentence);
        output_write_row(output, &(TraceRow){.kind = ROW_NOTE, .detail = text_span(&detail)});
        text_free(&detail);
    }
}
