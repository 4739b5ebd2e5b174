/* The part of opscope mine that the one command uses. */
#ifndef OPSCOPE_MINER_CLI_MINE_H
#define OPSCOPE_MINER_CLI_MINE_H

#include "miner/report/formats.h"

#define FORMAT_HELP "text (default), json, csv, markdown, html, folded or tidy"

/* Prints the default report, or else why it cannot. */
void mine_traces(char **paths, size_t count, Renderer *render);

#endif
