/* The part of opscope mine that other commands use. */
#ifndef OPSCOPE_MINER_CLI_MINE_H
#define OPSCOPE_MINER_CLI_MINE_H

#include "miner/report/formats.h"

#define FORMAT_HELP "text (default), json, csv, markdown, html, folded or tidy"
#define SYMBOLS_HELP "name a stripped program's lines from this debug file; may be repeated"

/* Prints the default report, or else why it cannot. */
void mine_traces(char **paths, size_t count, Renderer *render);

#endif
