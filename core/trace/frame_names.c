#include "core/trace/frame_names.h"

#include <inttypes.h>
#include <stdlib.h>

/* "__pyx_pw_7sklearn_3svm_5fit" is fit: each part of the path follows its length. */
static const char *without_cython_prefix(const char *function) {
    if (strncmp(function, "__pyx_", strlen("__pyx_")) != 0) {
        return function;
    }
    const char *at = function;
    for (const char *later = function; (later = strstr(later + 1, "__pyx_"));) {
        at = later; /* past the number of a fused type */
    }
    at += strcspn(at, "0123456789");
    for (char *name = NULL; *at >= '0' && *at <= '9';) {
        size_t length = strtoul(at, &name, 10);
        bool is_path = length < strlen(name) && name[length] == '_' && name[length + 1];
        at = is_path ? name + length + 1 : name;
        if (!is_path) {
            break;
        }
    }
    return *at ? at : function;
}

/* "<module>" and "operator<" have none. */
static bool has_templates(const char *function) {
    const char *first = strchr(function, '<');
    int depth = 0;
    for (const char *at = function; *at && depth >= 0; at++) {
        depth += (*at == '<') - (*at == '>');
    }
    return first && first > function && depth == 0;
}

void frame_add_function(const Frame *frame, Text *name) {
    Text plain = {0};
    const char *function = without_cython_prefix(frame->function);
    bool is_cxx = frame_language(frame) == LANGUAGE_NATIVE && has_templates(function);
    int depth = 0;
    for (const char *at = function; *at; at++) {
        depth -= is_cxx && *at == '>' && depth > 0;
        if (depth == 0) {
            text_append(&plain, (Span){at, 1});
        }
        depth += is_cxx && *at == '<';
    }
    text_add_printable(name, text_string(&plain));
    name->failed |= plain.failed;
    text_free(&plain);
}

void frame_add_procedure(const Frame *frame, Text *name) {
    const char *in_module = strstr(frame->function, "_MOD_");
    Frame procedure = *frame;
    procedure.function += in_module ? (size_t)(in_module - frame->function) + strlen("_MOD_") : 0;
    frame_add_function(&procedure, name);
}

/* Libraries reach BLAS through thin helpers, whose names say nothing of the algorithm. */
static bool is_plumbing(const Frame *frame) {
    static const char *const helpers[] = {"/utils/", "/_lib/",      "/functional.py",
                                          "/numpy/", "/stdlib/v1.", NULL};
    LanguageName language = frame_language(frame);
    return language == LANGUAGE_NATIVE || frame_file_has_any(frame, helpers) ||
           (language == LANGUAGE_JULIA && frame->file[0] != '/') ||
           (language == LANGUAGE_R && starts_with(frame->function, "base::"));
}

static void add_place(const Frame *frame, Text *name) {
    if (frame->line > 0) {
        text_add_printable(name, base_name(frame->file));
        text_format(name, ":%" PRIu64, frame->line);
    } else if (frame->offset > 0) {
        text_add_printable(name, frame->module);
        text_format(name, "+0x%" PRIx64, frame->offset);
    }
}

void frame_add_name(const Frame *frame, Text *name) {
    text_add_printable(name, frame->code);
    if (frame->code[0] && (!frame->function[0] || frame->function[0] == '<')) {
        return;
    }
    text_add(name, frame->code[0] ? " in " : "");
    frame_add_function(frame, name);
    if (frame->function[0] && (frame->line > 0 || frame->offset > 0)) {
        text_add(name, " ");
    }
    add_place(frame, name);
}

void frame_add_short_name(const Frame *frame, Text *name) {
    if (frame_language(frame) != LANGUAGE_NATIVE && frame->line > 0) {
        add_place(frame, name);
    } else {
        frame_add_name(frame, name);
    }
}

const Frame *stack_headline_frame(const Stack *stack) {
    for (size_t i = 0; i < stack->count; i++) {
        if (frame_is_users(&stack->frames[i])) {
            return &stack->frames[i];
        }
    }
    return stack->count > 0 ? stack->frames : NULL;
}

/* Of the library frames inside the headline frame, the one that says most. */
static const Frame *working_frame(const Stack *stack, const Frame *headline) {
    for (const Frame *frame = stack->frames; frame < headline; frame++) {
        if (!is_plumbing(frame)) {
            return frame;
        }
    }
    return frame_is_python(headline) ? stack->frames : headline - 1;
}

bool stack_add_name(const Stack *stack, size_t callers, Text *name) {
    const Frame *headline = stack_headline_frame(stack);
    if (!headline) {
        text_add(name, "(unknown caller)");
        return true;
    }
    frame_add_short_name(headline, name);
    size_t shown = 1;
    if (headline > stack->frames) {
        const Frame *worker = working_frame(stack, headline);
        text_add(name, " via ");
        if (worker->line == 0 && worker->function[0]) {
            frame_add_function(worker, name);
        } else {
            frame_add_short_name(worker, name);
        }
        /* Without its offset, the name may stand for two calls in that function. */
        shown += (worker->offset == 0 && !worker->code[0]) || !worker->function[0];
    }
    const Frame *end = stack->frames + stack->count;
    for (const Frame *frame = headline + 1; frame < end && callers > 0; frame++) {
        if (frame_is_users(frame) || !frame_is_users(headline)) {
            text_add(name, " < ");
            frame_add_short_name(frame, name);
            shown++;
            callers--;
        }
    }
    for (const Frame *frame = stack->frames; frame < end; frame++) {
        bool is_shortened = has_templates(frame->function) || strstr(frame->function, "__pyx_");
        shown -= is_shortened && shown > 0;
    }
    return shown == stack->count;
}
