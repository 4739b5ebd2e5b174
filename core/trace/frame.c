#include "core/trace/frame.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "core/trace/trace.h"

#include <stdlib.h>

/* Far above what the shim writes. */
enum { MOST_DECODED_FRAMES = 4096 };

static void frame_free(Frame *frame) {
    free(frame->function);
    free(frame->file);
    free(frame->module);
    free(frame->code);
    free(frame->build_id);
}

bool stack_push(Stack *stack, FrameSource source) {
    Frame *frames = realloc(stack->frames, (stack->count + 1) * sizeof *frames);
    if (!frames) {
        return false;
    }
    stack->frames = frames;
    Frame frame = {.function = strdup(source.function ? source.function : ""),
                   .file = strdup(source.file ? source.file : ""),
                   .module = strdup(source.module ? source.module : ""),
                   .code = strdup(source.code ? source.code : ""),
                   .build_id = strdup(source.build_id ? source.build_id : ""),
                   .line = source.line,
                   .offset = source.line ? 0 : source.offset};
    if (!frame.function || !frame.file || !frame.module || !frame.code || !frame.build_id) {
        frame_free(&frame);
        return false;
    }
    frames[stack->count++] = frame;
    return true;
}

bool stack_extend(Stack *stack, const Stack *outer) {
    for (size_t i = 0; i < outer->count; i++) {
        const Frame *frame = &outer->frames[i];
        if (!stack_push(stack,
                        (FrameSource){frame->function, frame->file, frame->module, frame->line,
                                      frame->offset, frame->code, frame->build_id})) {
            return false;
        }
    }
    return true;
}

void stack_truncate(Stack *stack, size_t count) {
    while (stack->count > count) {
        frame_free(&stack->frames[--stack->count]);
    }
}

void stack_free(Stack *stack) {
    stack_truncate(stack, 0);
    free(stack->frames);
    *stack = (Stack){0};
}

uint64_t stack_key(const Stack *stack) {
    uint64_t key = 1;
    for (size_t i = 0; i < stack->count; i++) {
        const Frame *frame = &stack->frames[i];
        key = fingerprint_bytes(mix(mix(key, frame->line), frame->offset), span_of(frame->module));
        key = fingerprint_bytes(key, span_of(frame->function));
        key = fingerprint_bytes(key, span_of(frame->file));
        key = frame->code[0] ? fingerprint_bytes(key, span_of(frame->code)) : key;
    }
    return key;
}

uint64_t site_key(const Stack *stack, Routine routine, const char *label) {
    return fingerprint_bytes(mix(stack_key(stack), routine_number(routine)), span_of(label));
}

bool frame_file_has_any(const Frame *frame, const char *const *parts) {
    for (; *parts; parts++) {
        if (strstr(frame->file, *parts)) {
            return true;
        }
    }
    return false;
}

const char *const language_modules[LANGUAGE_COUNT] = {"", "python", "R", "octave", "julia"};

LanguageName frame_language(const Frame *frame) {
    /* A program may have such a name too, but its frames have an offset. */
    for (LanguageName language = LANGUAGE_PYTHON; language < LANGUAGE_COUNT; language++) {
        if (frame->offset == 0 && strcmp(frame->module, language_modules[language]) == 0) {
            return language;
        }
    }
    return LANGUAGE_NATIVE;
}

/* Julia names Base's files from its own folder. A package lies in packages/NAME/FIVE-LETTERS. */
static bool is_julias_own(const char *file) {
    const char *extension = strrchr(file, '.');
    const char *package = strstr(file, "/packages/");
    const char *version = package ? strchr(package + strlen("/packages/"), '/') : NULL;
    return (file[0] != '/' && extension && strcmp(extension, ".jl") == 0) ||
           (version && strcspn(version + 1, "/") == 5);
}

bool frame_is_users(const Frame *frame) {
    static const char *const installed[] = {
        "/site-packages/", "/dist-packages/", "/lib/python3.", "/lib64/python3.", "<frozen ",
        "/usr/include/",   "/share/octave/",  "/share/julia/", "/stdlib/v1.",     NULL};
    LanguageName language = frame_language(frame);
    if (language == LANGUAGE_R && frame->line == 0) {
        return !strstr(frame->function, "::");
    }
    return frame->line > 0 && !frame_file_has_any(frame, installed) &&
           !(language == LANGUAGE_JULIA && is_julias_own(frame->file));
}

bool frame_is_linear_algebra(const Frame *frame) {
    static const char *const folders[] = {"linalg/", "/numpy/",         "/scipy/_lib/",
                                          "/torch/", "/LinearAlgebra/", "/linear-algebra/",
                                          NULL};
    static const char *const libraries[] = {"blas", "lapack", "mkl", "libgsl", "armadillo", NULL};
    LanguageName language = frame_language(frame);
    for (const char *const *name = libraries; language == LANGUAGE_NATIVE && *name; name++) {
        if (strstr(frame->module, *name)) {
            return true;
        }
    }
    /* A sparse solver's calls are no formula of its caller's. */
    return (frame_file_has_any(frame, folders) && !strstr(frame->file, "/sparse/linalg/")) ||
           (language == LANGUAGE_JULIA && frame->file[0] != '/') ||
           (language == LANGUAGE_R && starts_with(frame->function, "base::"));
}

bool frames_share_function(const Frame *a, const Frame *b) {
    return a->function[0] && strcmp(a->function, b->function) == 0 &&
           strcmp(a->file, b->file) == 0 && strcmp(a->module, b->module) == 0;
}

/* Whether `outer` leads back to `inner` by recursion. A library's frame may come twice without
 * one, as where each layer of a model is called through the same wrapper. */
static bool recurs(const Frame *inner, const Frame *outer, bool adjacent) {
    if (adjacent && frame_language(outer) == LANGUAGE_NATIVE &&
        !strstr(outer->function, "operator")) {
        return frames_share_function(inner, outer);
    }
    return inner->line == outer->line && inner->offset == outer->offset &&
           strcmp(inner->code, outer->code) == 0 &&
           (adjacent || frame_is_users(outer) || outer->offset > 0) &&
           frames_share_function(inner, outer);
}

void stack_fold_recursion(Stack *stack) {
    size_t kept = 0;
    for (size_t i = 0; i < stack->count; i++) {
        Frame outer = stack->frames[i];
        size_t inner = 0;
        while (inner < kept && !recurs(&stack->frames[inner], &outer, inner + 1 == kept)) {
            inner++;
        }
        stack->frames[kept++] = outer;
        while (kept > inner + 1) {
            frame_free(&stack->frames[--kept]);
        }
    }
    stack->count = kept;
}

void stack_encode(const Stack *stack, Text *detail) {
    for (size_t i = 0; i < stack->count; i++) {
        const Frame *frame = &stack->frames[i];
        detail_add(detail, "function", frame->function);
        if (frame->file[0]) {
            detail_add(detail, "file", frame->file);
        }
        if (frame->line > 0) {
            detail_add_number(detail, "line", frame->line);
        }
        if (frame->code[0]) {
            detail_add(detail, "code", frame->code);
        }
        detail_add(detail, "module", frame->module);
        if (frame->offset > 0) {
            detail_add_number(detail, "offset", frame->offset);
        }
        /* Once for each stretch of frames in one module. */
        if (frame->build_id[0] && (i == 0 || strcmp(frame[-1].build_id, frame->build_id) != 0)) {
            detail_add(detail, "build", frame->build_id);
        }
    }
}

static bool replace_string(char **field, Span encoded, Error *error) {
    Text value = {0};
    detail_decode(encoded, &value);
    char *copy = value.failed ? NULL : strdup(text_string(&value));
    text_free(&value);
    if (!copy) {
        return fail(error, "out of memory");
    }
    free(*field);
    *field = copy;
    return true;
}

static bool decode_pair(Frame *frame, Span key, Span value, Error *error) {
    static const char *const keys[] = {"function", "file", "module", "code", "build"};
    char **strings[] = {&frame->function, &frame->file, &frame->module, &frame->code,
                        &frame->build_id};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (span_is(key, keys[i])) {
            return replace_string(strings[i], value, error);
        }
    }
    if (span_is(key, "line")) {
        return trace_parse_number(value, "line", &frame->line, error);
    }
    return !span_is(key, "offset") || trace_parse_number(value, "offset", &frame->offset, error);
}

static bool spread_build_ids(Stack *stack, Error *error) {
    for (size_t i = 1; i < stack->count; i++) {
        Frame *frame = &stack->frames[i];
        if (frame[-1].build_id[0] && !frame->build_id[0] && frame->offset > 0 &&
            strcmp(frame[-1].module, frame->module) == 0 &&
            !replace_string(&frame->build_id, span_of(frame[-1].build_id), error)) {
            return false;
        }
    }
    return true;
}

bool stack_decode(Span detail, Stack *stack, Error *error) {
    Span key;
    Span value;
    while (detail_next(&detail, &key, &value)) {
        if (span_is(key, "function")) {
            if (stack->count == MOST_DECODED_FRAMES) {
                return fail(error, "a call path has more than %d frames", MOST_DECODED_FRAMES);
            }
            if (!stack_push(stack, (FrameSource){0})) {
                return fail(error, "out of memory");
            }
        }
        if (stack->count > 0 && !decode_pair(&stack->frames[stack->count - 1], key, value, error)) {
            return false;
        }
    }
    return spread_build_ids(stack, error);
}

void site_encode(const Stack *stack, Routine routine, const char *label, Text *detail) {
    detail_add(detail, "routine", routine_name(routine));
    if (label[0]) {
        detail_add(detail, "label", label);
    }
    stack_encode(stack, detail);
}

bool stack_is_inside_lapack(const Stack *stack) {
    const Frame *frame = stack->frames;
    return stack->count > 0 && frame->line == 0 && frame->offset == 0 && frame->module[0] &&
           frame_language(frame) == LANGUAGE_NATIVE;
}

bool stack_is_interpreted(const Stack *stack) {
    size_t depth = 0;
    while (depth < stack->count && !frame_is_users(&stack->frames[depth])) {
        depth++;
    }
    LanguageName language =
        depth < stack->count ? frame_language(&stack->frames[depth]) : LANGUAGE_NATIVE;
    return language != LANGUAGE_NATIVE && language != LANGUAGE_JULIA;
}
