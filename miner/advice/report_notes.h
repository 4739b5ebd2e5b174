/* What a reader should know beside the figures. All of it is printable, and the caller's to free.
 */
#ifndef OPSCOPE_MINER_ADVICE_REPORT_NOTES_H
#define OPSCOPE_MINER_ADVICE_REPORT_NOTES_H

#include "miner/findings/findings.h"

/* Sentences that every report shows. */
StringSet report_notes(const Findings *findings);

/* A sentence on what to try next; or an empty string. */
char *report_hint(const Findings *findings);

#endif
