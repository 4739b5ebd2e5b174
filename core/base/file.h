/* Small files and their names, without the C library's own allocations. */
#ifndef OPSCOPE_CORE_BASE_FILE_H
#define OPSCOPE_CORE_BASE_FILE_H

#include "core/base/text.h"

/* Adds all that a file holds. False where it cannot be read, or memory runs out. */
bool text_add_file(Text *text, const char *path);

/* -1 for anything else, which might block or act on being opened. Safe in a signal handler. */
int open_regular_file(const char *path, int flags);

/* As realpath. The caller frees it. */
char *real_path(const char *path);

#endif
