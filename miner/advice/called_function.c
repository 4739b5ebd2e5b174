#include "miner/advice/called_function.h"

#include "core/trace/frame_names.h"

#include <ctype.h>

static bool calls_by_name(const char *text, const char *function) {
    size_t length = strlen(function);
    for (const char *at = text; length > 0 && (at = strstr(at, function)); at++) {
        if (at[length] == '(' &&
            (at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_'))) {
            return true;
        }
    }
    return false;
}

/* Decorators and dispatchers lie between a line and the function that it names. */
static const Frame *callee_of(const Target *target) {
    Edit edit = target->edit;
    const Frame *plain = NULL;
    for (const Frame *frame = edit.frame; frame && frame > edit.stack->frames;) {
        const char *function = (--frame)->function;
        const char *package_end =
            frame_language(frame) == LANGUAGE_R ? strstr(function, "::") : NULL;
        if (calls_by_name(target->text, package_end ? package_end + strlen("::") : function)) {
            return frame;
        }
        bool is_wrapper = !isalpha((unsigned char)function[0]) || strstr(function, "wrap") ||
                          strstr(function, "decorat") || strstr(function, "inner");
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

void add_whereabouts(const Target *target, Text *advice) {
    const char *routine = routine_name(target->sites[0]->site->routine);
    if (callee_of(target)) {
        text_add(advice, "Inside ");
        add_callee(target, advice);
        text_format(advice, " (%s)", routine);
    } else {
        text_format(advice, "At this %s", routine);
    }
}
