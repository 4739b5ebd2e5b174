/* The hot shapes, and what limits the speed of each. */
#ifndef OPSCOPE_MINER_REPORT_TEXT_SHAPES_H
#define OPSCOPE_MINER_REPORT_TEXT_SHAPES_H

#include "miner/report/text_parts.h"

TextSection print_shapes;

#endif
