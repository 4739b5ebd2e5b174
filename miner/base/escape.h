/* Keeps names and labels text in other languages. Each function appends to a Text, after turning
 * control characters and bytes that are not UTF-8 into escapes such as \x1b. */
#ifndef OPSCOPE_MINER_BASE_ESCAPE_H
#define OPSCOPE_MINER_BASE_ESCAPE_H

#include "core/base/text.h"

/* For an element's content or a quoted attribute. */
void add_html_text(Text *text, const char *string);

/* Prose for a paragraph, list item or table cell of GitHub's Markdown. It makes no markup, link
 * or mention. */
void add_markdown_text(Text *text, const char *string);

/* A code span, as suits a name; nothing for an empty string. */
void add_markdown_code(Text *text, const char *string, bool is_in_table);

/* One RFC 4180 cell. An apostrophe goes before anything that a spreadsheet would take for a
 * formula. */
void add_csv_text(Text *text, const char *string);

#endif
