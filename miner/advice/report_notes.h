/* What a reader should know beside the figures. All of it is printable, and the caller's to free.
 */
#ifndef OPSCOPE_MINER_ADVICE_REPORT_NOTES_H
#define OPSCOPE_MINER_ADVICE_REPORT_NOTES_H

#include "miner/findings/findings.h"

/* Sentences on what the input lacks. With the method, also on how far its figures are estimates. */
StringSet report_notes(const Findings *findings, bool with_method);

/* Two kinds of those: on work that may be missing, and on waits for a processor. */
void note_gaps(const Mining *mining, StringSet *notes);
void note_delays(const Findings *findings, StringSet *notes);

/* A sentence on what to try next; or an empty string. */
char *report_hint(const Findings *findings);

#endif
