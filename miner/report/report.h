/* What the output formats share. Each is a function of the findings. */
#ifndef OPSCOPE_MINER_REPORT_REPORT_H
#define OPSCOPE_MINER_REPORT_REPORT_H

#include "miner/base/printing.h"
#include "miner/findings/findings.h"

typedef enum {
    TOPIC_OVERVIEW,
    TOPIC_REUSE,
    TOPIC_STRUCTURE,
    TOPIC_SHAPES,
    TOPIC_MOTIFS,
    TOPIC_ALL
} Topic;

/* As --report takes them, and then NULL. */
extern const char *const TOPIC_NAMES[];

typedef struct {
    Topic topic;
    size_t top;       /* entries in each ranking; 0 for the format's default */
    const char *site; /* NULL, or text that picks sites as finding_matches does */
    bool colour;
} ReportOptions;

/* The caller checks the stream for write errors. */
typedef void Renderer(const Findings *findings, const ReportOptions *options, FILE *out);

Renderer render_text, render_json, render_csv, render_markdown, render_html, render_folded;

/* On standard error, for a format that has no place for them. Frees them. */
void print_notes_aside(StringSet notes);

/* What a cost share is a share of: "FLOPs" or "BLAS time". */
const char *cost_name(const Findings *findings);

static inline bool report_picks(const ReportOptions *options, const Finding *finding) {
    return finding_matches(finding, options->site);
}

/* For a format that shows one topic at a time. */
static inline Topic first_topic(const ReportOptions *options) {
    return options->topic == TOPIC_OVERVIEW || options->topic == TOPIC_ALL ? TOPIC_REUSE
                                                                           : options->topic;
}

static inline size_t top_or(const ReportOptions *options, size_t usual) {
    return options->top ? options->top : usual;
}

#endif
