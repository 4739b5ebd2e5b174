/* C++ names as people write them. */
#ifndef OPSCOPE_CORE_SYMBOLS_DEMANGLING_H
#define OPSCOPE_CORE_SYMBOLS_DEMANGLING_H

#include "core/trace/frame.h"

/* The C++ library's function of this name. */
#define DEMANGLER_NAME "__cxa_demangle"
typedef char *Demangler(const char *name, char *buffer, size_t *length, int *status);

static inline bool frame_is_mangled(const Frame *frame) {
    return starts_with(frame->function, "_Z");
}

/* Gives "Model::forward", without parameters. `release` frees what the demangler allocates. */
void frame_demangle(Frame *frame, Demangler *demangler, void (*release)(void *));

#endif
