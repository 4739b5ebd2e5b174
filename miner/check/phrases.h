/* The words that the outputs of opscope-check share. All are printable, and the caller frees each
 * `char *`. */
#ifndef OPSCOPE_MINER_CHECK_PHRASES_H
#define OPSCOPE_MINER_CHECK_PHRASES_H

#include "miner/base/units.h"
#include "miner/check/judgement.h"

/* "Failed: 2 limits are breached." */
char *phrase_verdict(const Judgement *judgement);

/* "trace.csv against baseline.csv" */
char *phrase_inputs(const Judgement *judgement);

char *phrase_ruling(const Ruling *ruling);

/* Why an input cannot answer for a limit, and what to do. */
char *phrase_unknown(Limit limit, const Findings *input);

/* "new: 20 calls, 41.9 MFLOP" or "20 -> 40 calls, 41.9 MFLOP -> 83.9 MFLOP" */
char *phrase_change(const Change *change);

/* What was seen at a cause's site and what to do; empty unless it has an exact saving. */
char *phrase_advice(const Change *change);

/* "a.csv, b.csv, c.csv and 5 more" */
void add_input_names(const Findings *findings, Text *names);

/* "passed", "failed" or "undecided". */
const char *status_name(Status status);

/* "new" and "New sites". */
const char *change_name(ChangeKind kind);
const char *change_heading(ChangeKind kind);

/* "41.9 MFLOP" and "+41.9 MFLOP". */
Quantity show_amount(Measure measure, double amount);
Quantity show_rise(Measure measure, double rise);

/* "+41.9 MFLOP", or with no sign for the cap on reusable FLOPs. */
Quantity show_cause(const Ruling *ruling, const Cause *cause);

#endif
