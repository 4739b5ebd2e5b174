#include "core/trace/frame.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "core/trace/trace.h"

#include <inttypes.h>
#include <stdlib.h>

/* Far above what the shim writes. */
enum { MOST_DECODED_FRAMES = 4096 };

static void frame_free(Frame *frame) {
    free(frame->function);
    free(frame->file);
    free(frame->module);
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
                   .line = source.line,
                   .offset = source.line ? 0 : source.offset};
    if (!frame.function || !frame.file || !frame.module) {
        frame_free(&frame);
        return false;
    }
    frames[stack->count++] = frame;
    return true;
}

bool stack_extend(Stack *stack, const Stack *outer) {
    for (size_t i = 0; i < outer->count; i++) {
        const Frame *frame = &outer->frames[i];
        if (!stack_push(stack, (FrameSource){frame->function, frame->file, frame->module,
                                             frame->line, frame->offset})) {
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
    }
    return key;
}

uint64_t site_key(const Stack *stack, Routine routine, const char *label) {
    return fingerprint_bytes(mix(stack_key(stack), routine_number(routine)), span_of(label));
}

static bool contains_any(const char *path, const char *const *parts) {
    for (; *parts; parts++) {
        if (strstr(path, *parts)) {
            return true;
        }
    }
    return false;
}

bool frame_is_python(const Frame *frame) {
    return strcmp(frame->module, PYTHON_MODULE) == 0;
}

bool frame_is_users(const Frame *frame) {
    static const char *const installed[] = {"/site-packages/",
                                            "/dist-packages/",
                                            "/lib/python3.",
                                            "/lib64/python3.",
                                            "<frozen ",
                                            "/usr/include/",
                                            NULL};
    return frame->line > 0 && !contains_any(frame->file, installed);
}

bool frames_share_function(const Frame *a, const Frame *b) {
    return a->function[0] && strcmp(a->function, b->function) == 0 &&
           strcmp(a->file, b->file) == 0 && strcmp(a->module, b->module) == 0;
}

/* Whether `outer` leads back to `inner` by recursion. A library's frame may come twice without
 * one, as where each layer of a model is called through the same wrapper. */
static bool recurs(const Frame *inner, const Frame *outer, bool adjacent, bool namesakes) {
    if (adjacent && (namesakes || !frame_is_python(outer)) &&
        !strstr(outer->function, "operator")) {
        return frames_share_function(inner, outer);
    }
    return inner->line == outer->line && inner->offset == outer->offset &&
           (adjacent || frame_is_users(outer) || outer->offset > 0) &&
           frames_share_function(inner, outer);
}

void stack_fold_recursion(Stack *stack, bool namesakes) {
    size_t kept = 0;
    for (size_t i = 0; i < stack->count; i++) {
        Frame outer = stack->frames[i];
        size_t inner = 0;
        while (inner < kept &&
               !recurs(&stack->frames[inner], &outer, inner + 1 == kept, namesakes)) {
            inner++;
        }
        stack->frames[kept++] = outer;
        while (kept > inner + 1) {
            frame_free(&stack->frames[--kept]);
        }
    }
    stack->count = kept;
}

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
    bool is_cxx = has_templates(function);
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

/* Python libraries reach BLAS through thin helpers, whose names say nothing of the algorithm. */
static bool is_plumbing(const Frame *frame) {
    static const char *const helpers[] = {"/utils/", "/_lib/", "/functional.py", "/numpy/", NULL};
    return !frame_is_python(frame) || contains_any(frame->file, helpers);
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
    frame_add_function(frame, name);
    if (frame->function[0] && (frame->line > 0 || frame->offset > 0)) {
        text_add(name, " ");
    }
    add_place(frame, name);
}

void frame_add_short_name(const Frame *frame, Text *name) {
    if (frame_is_python(frame) && frame->line > 0) {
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
        shown += worker->offset == 0 || !worker->function[0];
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
        detail_add(detail, "module", frame->module);
        if (frame->offset > 0) {
            detail_add_number(detail, "offset", frame->offset);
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
    if (span_is(key, "function")) {
        return replace_string(&frame->function, value, error);
    }
    if (span_is(key, "file")) {
        return replace_string(&frame->file, value, error);
    }
    if (span_is(key, "module")) {
        return replace_string(&frame->module, value, error);
    }
    if (span_is(key, "line")) {
        return trace_parse_number(value, "line", &frame->line, error);
    }
    return !span_is(key, "offset") || trace_parse_number(value, "offset", &frame->offset, error);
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
    return true;
}

void site_encode(const Stack *stack, Routine routine, const char *label, unsigned since,
                 Text *detail) {
    detail_add(detail, "routine", routine_name(routine));
    if (label[0]) {
        detail_add(detail, "label", label);
    }
    if (since > 0) {
        detail_add_number(detail, "since", since);
    }
    stack_encode(stack, detail);
}
