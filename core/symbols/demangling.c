#include "core/symbols/demangling.h"

#include <stdlib.h>

/* "Model::forward(float const*) const" becomes "Model::forward". */
static void drop_parameters(char *name) {
    int depth = 0;
    for (char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return;
        }
    }
}

void frame_demangle(Frame *frame, Demangler *demangler, void (*release)(void *)) {
    int status = 0;
    char *readable = demangler(frame->function, NULL, NULL, &status);
    if (readable) {
        drop_parameters(readable);
    }
    char *copy = readable ? strdup(readable) : NULL;
    if (copy) {
        free(frame->function);
        frame->function = copy;
    }
    release(readable);
}
