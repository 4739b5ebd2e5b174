/* The ranking of what to memoize or delta-compute. */
#ifndef OPSCOPE_MINER_REPORT_TEXT_REUSE_H
#define OPSCOPE_MINER_REPORT_TEXT_REUSE_H

#include "miner/report/text_parts.h"

TextSection print_reuse;

#endif
