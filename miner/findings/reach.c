#include "miner/findings/reach.h"

/* Compiled code has no frames in Python. It shows by calling numpy for a line that does not. */
static bool has_hidden_callee(Sources *sources, const Frame *line, Stack inner) {
    const char *text = source_line(sources, line);
    bool is_in_linalg = false;
    for (size_t i = 0; text[0] && i < inner.count; i++) {
        if (frame_is_users(&inner.frames[i]) || line_calls(text, &inner.frames[i]) ||
            source_passes_function(sources, line, &inner.frames[i])) {
            return false;
        }
        is_in_linalg |= strstr(inner.frames[i].file, "linalg/") != NULL;
    }
    return is_in_linalg;
}

static Reach reach_through(Stack inner, const Frame *line) {
    Reach reach = REACH_DIRECT;
    for (size_t i = 0; i < inner.count; i++) {
        const Frame *frame = &inner.frames[i];
        if (frame_is_users(frame)) {
            return REACH_OWN_FUNCTION;
        }
        /* What a header has put into the user's own module is an expression of theirs. */
        bool is_inlined =
            frame_language(frame) == LANGUAGE_NATIVE && strcmp(frame->module, line->module) == 0;
        reach = is_inlined || frame_is_linear_algebra(frame) ? reach : REACH_LIBRARY;
    }
    return reach;
}

void find_reach(Sources *sources, Edit *edit) {
    const Frame *line = edit->frame;
    if (line && frame_is_users(line)) {
        Stack inner = {edit->stack->frames, (size_t)(line - edit->stack->frames)};
        edit->has_hidden_callee = frame_is_python(line) && has_hidden_callee(sources, line, inner);
        edit->reach = edit->has_hidden_callee ? REACH_LIBRARY : reach_through(inner, line);
    } else if (line) {
        /* Without lines, a compiled program may yet be the user's. */
        bool is_compiled =
            frame_language(line) == LANGUAGE_NATIVE && !stack_is_inside_lapack(edit->stack);
        edit->reach = is_compiled ? REACH_DIRECT : REACH_LIBRARY;
    }
}
