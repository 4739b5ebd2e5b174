/* Listing a folder without opendir, which allocates on the host's heap. */
#ifndef OPSCOPE_CORE_BASE_DIRECTORY_H
#define OPSCOPE_CORE_BASE_DIRECTORY_H

#include <stddef.h>

/* Start from `{.descriptor = ...}`: a folder that is newly open for reading, or -1. The caller
 * closes it. */
typedef struct {
    int descriptor;
    size_t at, length;
    _Alignas(8) char entries[2048];
} Directory;

/* The next name, "." and ".." among them, which is valid until the next call. NULL after the last,
 * and on any error. Safe in a signal handler. */
const char *directory_next(Directory *directory);

#endif
