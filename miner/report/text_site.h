/* One site in depth: figures, pattern, call path, shapes and cache curve. */
#ifndef OPSCOPE_MINER_REPORT_TEXT_SITE_H
#define OPSCOPE_MINER_REPORT_TEXT_SITE_H

#include "miner/report/text_parts.h"

TextSection print_sites_in_depth;

#endif
