/* The sentences with which every report for people starts. */
#ifndef OPSCOPE_MINER_REPORT_HEADLINE_H
#define OPSCOPE_MINER_REPORT_HEADLINE_H

#include "miner/findings/findings.h"

/* Whether the inputs say what reuse there is and how long the program ran. */
bool has_prediction(const Findings *findings);

/* Whether enough of the run was seen, and enough can be saved, to lead with a speed-up. */
bool promises_much(const Findings *findings);

/* The main result, without a full stop: of the whole program, where there is a prediction. */
void add_headline(Text *text, const Findings *findings);

/* Sentences on the program's time, where there is a prediction. */
void add_prediction(Text *text, const Findings *findings);

/* A sentence on calls, sites, FLOPs and time. */
void add_totals(Text *text, const Findings *findings);

#endif
