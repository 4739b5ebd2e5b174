/* What to tell the user about a site, and about a line to edit. All of it is printable. */
#ifndef OPSCOPE_MINER_ADVICE_ADVICE_H
#define OPSCOPE_MINER_ADVICE_ADVICE_H

#include "miner/advice/explanation.h"

/* Its texts are empty for a site without a verdict. */
Advice advise_site(const Finding *finding);
void advice_free(Advice *advice);

/* What to call one that lies at no line; NULL for any other. */
const char *target_title(const Target *target);

/* Sentences, which the caller frees. */
char *advise_target(const Target *target);

/* One of those, which the caller frees too. Empty where the target has no condition. */
char *condition_sentence(const Target *target);

#endif
