/* A document in each format. These free it, and the caller checks a stream for write errors. */
#ifndef OPSCOPE_MINER_DOCUMENT_RENDERERS_H
#define OPSCOPE_MINER_DOCUMENT_RENDERERS_H

#include "miner/document/document.h"

void write_as_text(Document *document, bool colour, FILE *out);

/* GitHub's, for a pull request, an issue or a job summary. */
void write_as_markdown(Document *document, FILE *out);

/* Elements for a page's body, with a class for each style. A table without a header becomes a
 * numbered list. */
void add_as_html(Document *document, Text *page);

#endif
