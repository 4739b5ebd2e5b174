/* Sampled code as people read it. */
#ifndef OPSCOPE_MINER_ADVICE_CODE_NAMES_H
#define OPSCOPE_MINER_ADVICE_CODE_NAMES_H

#include "miner/findings/findings.h"

/* Both are printable, and the caller frees them. The second is empty for a place with no symbol. */
char *code_file_name(const Elsewhere *place);
char *code_function_name(const Elsewhere *place);

/* What opscope knows it to be, and did not look into; or NULL. */
const char *code_remark(const Elsewhere *place);

#endif
