#include "miner/advice/code_names.h"

#include "core/trace/frame_names.h"
#include "miner/analysis/pass/late_names.h"

#include <stdlib.h>

char *code_file_name(const Elsewhere *place) {
    Text name = {0};
    text_add_printable(&name, place->kind == CODE_GENERATED ? "generated code"
                                                            : base_name(place->library));
    /* An extension's tag says only which Python it is for. */
    const char *tag = strstr(text_string(&name), ".cpython-");
    text_truncate(&name, tag ? (size_t)(tag - name.data) : name.length);
    return text_release(&name);
}

char *code_function_name(const Elsewhere *place) {
    char none[] = "";
    Frame frame = {copy_string(place->function), none, none, none, none, .offset = 1};
    demangle_late(&frame);
    /* Compilers name the parts and copies of a function after a dot. */
    frame.function[strcspn(frame.function, ".")] = '\0';
    Text name = {0};
    frame_add_procedure(&frame, &name);
    free(frame.function);
    /* A template's name has its return type before it. */
    const char *space = strstr(text_string(&name), "<>") ? strrchr(name.data, ' ') : NULL;
    char *plain = copy_string(space && !strchr(name.data, '(') ? space + 1 : text_string(&name));
    text_free(&name);
    return plain;
}

const char *code_remark(const Elsewhere *place) {
    static const char *const REMARKS[CODE_KIND_COUNT] = {
        [CODE_BLAS] = "short or unknown calls, and waiting for threads",
        [CODE_STATIC_BLAS] = "a statically linked BLAS, not looked into",
        [CODE_ONEDNN] = "oneDNN, not looked into",
        [CODE_FFTW] = "FFTW, not looked into",
        [CODE_GENERATED] = "as of Julia, numba or oneDNN",
        [CODE_OPSCOPE] = "opscope's own recording",
    };
    return REMARKS[place->kind];
}
