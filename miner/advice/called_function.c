#include "miner/advice/called_function.h"

#include "core/trace/frame_names.h"
#include "miner/findings/source_text.h"

#include <ctype.h>

/* Decorators and dispatchers lie between a line and the function that it names. */
static const Frame *callee_of(const Target *target) {
    Edit edit = target->edit;
    const Frame *plain = NULL;
    for (const Frame *frame = edit.frame; frame && frame > edit.stack->frames;) {
        const char *function = (--frame)->function;
        if (line_calls(target->text, frame)) {
            return frame;
        }
        bool is_wrapper = !isalpha((unsigned char)function[0]) || strstr(function, "wrap") ||
                          strstr(function, "decorat") || strstr(function, "inner");
        /* C++'s expression templates compute a product under the name of a later operator. */
        is_wrapper |= frame_language(frame) == LANGUAGE_NATIVE && strchr(function, '<');
        bool has_source = frame->line > 0 || frame->code[0];
        plain = !plain && has_source && !is_wrapper ? frame : plain;
    }
    return plain;
}

void add_callee(const Target *target, Text *advice) {
    const Frame *callee = callee_of(target);
    Routine routine = target->sites[0]->site->routine;
    if (callee) {
        frame_add_function(callee, advice);
    } else {
        text_add(advice, is_product(routine) ? "product" : routine_name(routine));
    }
}

void add_called_function(const Target *target, Text *advice) {
    if (callee_of(target) && !target->edit.has_hidden_callee) {
        add_callee(target, advice);
    } else {
        text_add(advice, "a function that this line calls");
    }
}

void add_whereabouts(const Target *target, Text *advice) {
    const char *routine = routine_name(target->sites[0]->site->routine);
    if (callee_of(target)) {
        text_add(advice, "Inside ");
        add_callee(target, advice);
        text_format(advice, " (%s)", routine);
    } else {
        text_format(advice, "At this %s", routine);
    }
    text_add(advice, target->has_other_paths ? ", on one of its call paths" : "");
}
