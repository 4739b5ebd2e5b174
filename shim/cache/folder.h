/* Results as files that processes and later runs share. No descriptor stays open between calls. The
 * caller is on a slow path. */
#ifndef OPSCOPE_SHIM_CACHE_FOLDER_H
#define OPSCOPE_SHIM_CACHE_FOLDER_H

#include "shim/cache/result.h"

/* The caller releases it. NULL for a file that is missing, damaged or of another version. */
Result *folder_read(WideDigest key);

/* Does nothing where there is no room. A failure gives one warning, and ends all writing. */
void folder_write(const Result *result);

/* For when the settings may name another folder. */
void folder_forget_failures(void);

#endif
