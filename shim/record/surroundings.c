#include "shim/record/surroundings.h"

#include "core/base/file.h"
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/machine/machine.h"
#include "core/trace/detail.h"
#include "shim/blas/library.h"
#include "shim/trace/note_rows.h"

#include <stdlib.h>

static void write_row(Output *output, RowKind kind, uint64_t id, Text *detail) {
    output_write_row(output, &(TraceRow){.kind = kind, .id = id, .detail = text_span(detail)});
    text_free(detail);
}

/* At the first call, by when a program has chosen its processors. */
static void note_machine(Output *output) {
    if (is_first_note(output, ROW_MACHINE)) {
        Text detail = {0};
        Machine machine = machine_survey("");
        machine_encode(&machine, &detail);
        write_row(output, ROW_MACHINE, 0, &detail);
    }
}

/* libblas.so.3 is a link to whichever BLAS the system has chosen. */
static void add_path(Text *detail, const char *key, const Module *module) {
    char *path = real_path(module->l_name);
    detail_add(detail, key, path ? path : module_name(module));
    free(path);
}

uint64_t note_library(Output *output, Spelling spelling, const void *function) {
    const Module *library = module_at(function);
    if (!library) {
        return 0;
    }
    uint64_t id = 1 + (fingerprint_bytes(0, span_of(library->l_name)) >> 33);
    if (is_first_note(output, mix((uintptr_t)library, module_stamp(function)))) {
        note_machine(output);
        Text detail = {0};
        add_path(&detail, "blas", library);
        const Module *computer = library_describe(spelling, function, &detail);
        if (computer && computer != library) {
            add_path(&detail, "computed_by", computer);
        }
        write_row(output, ROW_LIBRARY, id, &detail);
    }
    return id;
}
