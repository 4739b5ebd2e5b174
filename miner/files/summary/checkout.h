/* Source file names that do not depend on where a project was checked out. */
#ifndef OPSCOPE_MINER_FILES_SUMMARY_CHECKOUT_H
#define OPSCOPE_MINER_FILES_SUMMARY_CHECKOUT_H

#include "core/trace/frame.h"

/* Adds a file's path from the root of its checkout: $GITHUB_WORKSPACE, or else the nearest folder
 * above it that has a .git. A relative path counts as one already. False where there is no root. */
bool add_checkout_path(const char *file, Text *path);

/* Adds that path, or else the base name. An installed file keeps the part that marks it as one, as
 * in ".../site-packages/sklearn/utils/extmath.py". */
void add_portable_file(const Frame *frame, Text *path);

#endif
