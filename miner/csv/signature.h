/* What a file is, going by its first bytes. */
#ifndef OPSCOPE_MINER_CSV_SIGNATURE_H
#define OPSCOPE_MINER_CSV_SIGNATURE_H

#include "core/base/error.h"
#include "core/base/text.h"

/* Sets the encoding to its name for iconv, or to NULL for UTF-8. Fails for a file that is not
 * text, with a message that says how to get text out of `path`. */
bool identify_text(Span head, const char *path, const char **encoding, Error *error);

#endif
