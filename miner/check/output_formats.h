/* The output formats of opscope-check, each a function of the judgement. */
#ifndef OPSCOPE_MINER_CHECK_OUTPUT_FORMATS_H
#define OPSCOPE_MINER_CHECK_OUTPUT_FORMATS_H

#include "miner/check/phrases.h"

#include <stdio.h>

/* Lists show their first `top` sites; JSON has all. The caller checks the stream for errors. */
typedef void CheckOutput(const Judgement *judgement, size_t top, FILE *out);

CheckOutput write_check_text, write_check_json, write_check_markdown, write_check_github;

/* Each site over the per-site limit is a breach of its own, so none of those is left out. */
static inline size_t shown_causes(const Ruling *ruling, size_t top) {
    return ruling->limit == LIMIT_SITE_RISE || ruling->cause_count < top ? ruling->cause_count
                                                                         : top;
}

#endif
