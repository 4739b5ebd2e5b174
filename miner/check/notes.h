/* What a reader of a verdict should know beside it. */
#ifndef OPSCOPE_MINER_CHECK_NOTES_H
#define OPSCOPE_MINER_CHECK_NOTES_H

#include "miner/check/judgement.h"

/* After the comparison. */
void add_notes(Judgement *judgement);

#endif
