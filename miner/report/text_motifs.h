/* Sequences of calls that repeat, and neighbours that could be one product. */
#ifndef OPSCOPE_MINER_REPORT_TEXT_MOTIFS_H
#define OPSCOPE_MINER_REPORT_TEXT_MOTIFS_H

#include "miner/report/text_parts.h"

TextSection print_motifs;

#endif
