/* The sections of the report that people read, each in a section_*.c, and what they share. */
#ifndef OPSCOPE_MINER_REPORT_SECTIONS_H
#define OPSCOPE_MINER_REPORT_SECTIONS_H

#include "miner/base/units.h"
#include "miner/document/document.h"
#include "miner/report/report.h"

enum { DEFAULT_TOP = 10, INDENT = 2, ENTRY_INDENT = 13 };

#define TOP_SHOWS_MORE "; --top N shows more"

/* Less of a run than this is noise, and would hide what matters. */
static const double LEAST_SHOWN_SHARE = 0.01;

/* The number of an entry in a ranking. */
#define RANK_COLUMN                                                                                \
    { .shown = SHOWN_IN_TERMINALS, .width = 4 }

typedef void Section(Document *document, const Findings *findings, const ReportOptions *options);

Section add_hot_lines, add_elsewhere, add_edits, add_edits_worth_making, add_reuse,
    add_site_in_depth, add_structure, add_structure_briefly, add_shapes, add_motifs;

/* The lines whose calls the cache answered; nothing where there are none. */
void add_served(Document *document, const Findings *findings, bool with_reasons);

/* The signals of one site's operands, and whether they stand still. */
void add_operands(Document *document, const Finding *finding);

/* "fit.py:31", "forward model.c:42", or without lines "forward". The frame may be NULL. */
void add_line_name(Prose *prose, const Frame *frame);

/* With its routine and label. Returns the prose. */
Prose *add_site_name(Prose *prose, const Finding *finding);

/* The lines that say what was seen at a site and what to do. */
void add_advice(Prose *prose, const Finding *finding);

/* With a tilde where it varies. */
Digits show_side(const CountRecord *calls, size_t index);

/* Five of them: m, k, n, calls and FLOPs. */
void add_shape_cells(Document *document, const CountRecord *calls);

#endif
