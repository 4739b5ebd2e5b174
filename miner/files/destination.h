/* Which existing files a command's output may replace. */
#ifndef OPSCOPE_MINER_FILES_DESTINATION_H
#define OPSCOPE_MINER_FILES_DESTINATION_H

#include "core/base/error.h"

#include <stddef.h>

typedef enum {
    CONTENT_NONE, /* absent, empty, or no regular file */
    CONTENT_TRACE,
    CONTENT_SUMMARY,
    CONTENT_TIDY,       /* or its list of sites */
    CONTENT_UNREADABLE, /* such as an archive or a workbook, which may hold any of those */
    CONTENT_TEXT,       /* any other, such as a report */
} Content;

/* `path` may be NULL or "-", here and below. */
Content content_of(const char *path);

/* Whether a file of the `written` kind may be put there. It replaces none of the inputs, and only
 * its own kind; a tidy export replaces a report too. */
bool may_replace(const char *path, Content written, char *const *inputs, size_t input_count,
                 Error *error);

#endif
