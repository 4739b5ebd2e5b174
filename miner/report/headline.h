/* The sentences with which every report for people starts. The caller frees each. */
#ifndef OPSCOPE_MINER_REPORT_HEADLINE_H
#define OPSCOPE_MINER_REPORT_HEADLINE_H

#include "miner/findings/findings.h"

/* Whether the inputs say what reuse there is and how long the program ran. */
bool has_prediction(const Findings *findings);

/* Whether enough of the run was seen, and enough can be saved, to lead with a speed-up. */
bool promises_much(const Findings *findings);

/* The main result, without a full stop: of the whole program, where there is a prediction. The
 * second speaks of FLOPs or BLAS time in any case. */
char *phrase_headline(const Findings *findings);
char *phrase_cost_headline(const Findings *findings);

/* Sentences on the program's time, where there is a prediction. */
char *phrase_prediction(const Findings *findings);

/* "15 BLAS calls at 3 sites: 143 kFLOP in 20 us". A sentence adds the time that can be saved. */
char *phrase_totals(const Findings *findings, bool as_sentence);

#endif
