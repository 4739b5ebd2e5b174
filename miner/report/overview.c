#include "miner/report/overview.h"

#include "miner/advice/report_notes.h"
#include "miner/findings/cache_gain.h"

static const double LEAST_CACHED_SHARE = 0.02, LEAST_OPEN_SHARE = 0.05;

/* A script says more than its interpreter's name. */
static const char *program_name(const Findings *findings) {
    const StringSet *programs = &findings->mining->programs;
    const Stack *stack = findings->hot_line_count > 0 ? &findings->hot_lines->costliest->site->stack
                                                      : &(const Stack){0};
    for (size_t i = stack->count; i-- > 0;) {
        const Frame *frame = &stack->frames[i];
        if (frame_language(frame) != LANGUAGE_NATIVE && frame_is_users(frame) &&
            strchr(base_name(frame->file), '.')) {
            return base_name(frame->file);
        }
    }
    return programs->count == 1 ? base_name(programs->items[0]) : "The program";
}

static bool has_edit(const Findings *findings, bool is_conditional) {
    for (size_t i = 0; i < findings->target_count; i++) {
        const Target *target = &findings->targets[i];
        if ((target->condition != CONDITION_NONE) == is_conditional &&
            target_share(target) >= LEAST_SHOWN_SHARE) {
            return true;
        }
    }
    return false;
}

/* A site whose estimate may hide a twentieth of the run, or NULL. */
static const Finding *open_site(const Findings *findings) {
    for (size_t i = 0; i < findings->site_count; i++) {
        const Finding *site = &findings->sites[i];
        if (site->coverage > 0 && !site->exact && finding_is_open(site) &&
            site_share(findings, site) * site->reusable_high >= LEAST_OPEN_SHARE) {
            return site;
        }
    }
    return NULL;
}

static double sure_savings(const Findings *findings) {
    double savings = 0;
    for (size_t i = 0; i < findings->target_count && !findings->targets[i].condition; i++) {
        savings += findings->targets[i].savings;
    }
    return savings;
}

static void add_verdict(Prose *title, const Findings *findings) {
    const Program *program = &findings->program;
    if (!has_account(findings)) {
        prose_add(title, STYLE_BOLD, "No BLAS call was recorded.");
        return;
    }
    if (!isnan(program->seconds)) {
        prose_add(title, STYLE_BOLD, "%s ran for %s%s. ", program_name(findings),
                  show_seconds(program->seconds).text,
                  findings->calls == 0 ? ", with no BLAS call" : "");
    }
    bool is_sure = has_edit(findings, false);
    bool may_be = has_edit(findings, true);
    if (!isnan(program->seconds) && (is_sure || may_be) && !findings->mining->inexact) {
        prose_add(title, is_sure ? STYLE_GOOD : STYLE_BOLD, "It %s %s times as fast.",
                  may_be ? "might run up to" : "could run about",
                  show_speedup(program->possible_share).text);
        if (is_sure && may_be) {
            prose_add(title, STYLE_GOOD, " The sure changes give %s.",
                      show_speedup(program->sure_share).text);
        }
    } else if (findings->coverage == 0 || findings->mining->inexact) {
        prose_add(title, STYLE_BOLD, "What could be saved was not measured.");
    } else if (!is_sure) {
        prose_add(title, STYLE_BOLD, "%s",
                  may_be || open_site(findings) ? "Nothing here is sure to make it faster."
                                                : "Nothing here is worth changing.");
    } else {
        prose_add(title, STYLE_GOOD, "%s%s of the %s can be saved.",
                  findings->estimated ? "An estimated " : "",
                  show_share(sure_savings(findings)).text, cost_name(findings));
    }
}

static void add_caveats(Document *document, const Findings *findings) {
    StringSet notes = report_notes(findings, false);
    const Finding *open = has_edit(findings, false) ? NULL : open_site(findings);
    if (open) {
        add_note(&notes,
                 "Too few calls were sampled to tell: up to %s of the work at %s may repeat. "
                 "OPSCOPE_DETAIL=full looks at every call.",
                 show_share(open->reusable_high).text, open->name);
    }
    note_delays(findings, &notes);
    document_notes(document, &notes);
    string_set_free(&notes);
}

static void explain_lines(Document *document, const Findings *findings) {
    const HotLine *first = findings->hot_lines;
    if (first->frame && first->frame->offset > 0 && first->share >= LEAST_SHOWN_SHARE) {
        prose_add(document_sentence(document), STYLE_DIM,
                  "For source lines, build with -g, or install the debug files and mine again.");
    }
}

static void add_shortcut(Document *document, const Findings *findings) {
    RunGain gain = program_run_gain(findings);
    bool is_first = true;
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        if (level_pays(&gain, level) && gain.shares[level] >= LEAST_CACHED_SHARE) {
            prose_add((is_first ? document_paragraph : document_sentence)(document), STYLE_GOOD,
                      "With no edit, opscope run%s%s makes it about %s times as fast.",
                      gain.needs_folder ? " --cache DIR" : "", LEVELS[level].option,
                      show_speedup(gain.shares[level]).text);
            is_first = false;
        }
    }
}

void add_overview(Document *document, const Findings *findings, const ReportOptions *options) {
    add_verdict(document_title(document), findings);
    add_caveats(document, findings);
    if (findings->calls > 0) {
        add_hot_lines(document, findings, options);
        explain_lines(document, findings);
    }
    if (has_account(findings)) {
        add_elsewhere(document, findings, options);
        add_edits_worth_making(document, findings, options);
        add_served(document, findings, false);
        add_shortcut(document, findings);
    }
}

static bool has_approximate_lead(const Findings *findings) {
    for (size_t i = 0; i < findings->site_count; i++) {
        const Finding *site = &findings->sites[i];
        if (!site->exact && site->verdict != VERDICT_NONE &&
            site_share(findings, site) >= LEAST_SHOWN_SHARE) {
            return true;
        }
    }
    for (size_t i = 0; i < findings->structure_target_count; i++) {
        if (site_share(findings, findings->structure_targets[i].finding) >= LEAST_SHOWN_SHARE) {
            return true;
        }
    }
    return false;
}

void add_next_steps(Document *document, const Findings *findings) {
    prose_add(document_paragraph(document), STYLE_DIM,
              "More: opscope mine --report all, or opscope mine -o report.html");
    if (has_approximate_lead(findings)) {
        prose_add(document_sentence(document), STYLE_DIM,
                  "Some operands change little or have structure: see --report reuse.");
    }
}
