/* The shim's lines on standard error. */
#ifndef OPSCOPE_SHIM_HOST_MESSAGE_H
#define OPSCOPE_SHIM_HOST_MESSAGE_H

#include "core/base/error.h"
#include "core/base/text.h"

/* Remembers which file standard error first was. Later lines go there or nowhere: by then
 * descriptor 2 may be one of the host's own files. */
void message_start(void);

/* Writes "opscope: " and the strings up to NULL as one line. Safe in a signal handler. */
void message(const char *first, ...) __attribute__((sentinel));

#endif
