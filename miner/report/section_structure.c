/* Operands: their signals, the kernels that would suit them, and whether they stand still. */
#include "miner/advice/exploits.h"
#include "miner/findings/rankings.h"
#include "miner/report/sections.h"

#include <stdlib.h>

enum { BRIEF_TOP = 3 };

static const Signal SHOWN_SIGNALS[] = {SIGNAL_DENSITY,   SIGNAL_RANK,     SIGNAL_OUTLIER,
                                       SIGNAL_KURTOSIS,  SIGNAL_HIST_TOP, SIGNAL_DISTINCT,
                                       SIGNAL_ADJ_RATIO, SIGNAL_POS_CV};

/* A site, an operand, and then the signals above. */
static const TableColumn SIGNAL_COLUMNS[] = {
    {.title = ""},
    {"", .below = true, .width = 5},
    {"density", .width = 10},
    {"rank", .width = 10},
    {"outlier", .width = 10},
    {"kurtosis", .width = 10},
    {"hist_top", .width = 10},
    {"distinct", .width = 10},
    {"adj_ratio", .width = 10},
    {"pos_cv", .width = 10},
    {"exploit", .gap = 2},
};
static const TableLayout SIGNALS = {COLUMNS(SIGNAL_COLUMNS), .has_header = true,
                                    .spacing = SPACE_ABOVE, .more_at = INDENT};
static const TableLayout SITE_SIGNALS = {COLUMNS(SIGNAL_COLUMNS), .has_header = true};

static const TableColumn KERNEL_COLUMNS[] = {
    RANK_COLUMN,
    {"Priority", .gap = 1, .width = 6},
    {"Site", .at = ENTRY_INDENT},
    {"Exploit", .style = STYLE_GOOD, .gap = 2},
    {"Strength", .shown = SHOWN_ON_PAGES, .width = 1},
    {"Cost", .shown = SHOWN_ON_PAGES, .width = 1},
    {"Advice", .below = true, .at = ENTRY_INDENT},
};
static const TableLayout KERNELS = {
    COLUMNS(KERNEL_COLUMNS), .spacing = SPACE_ABOVE, .more_at = INDENT,
    .if_empty = "No operand has a structure that a kernel could exploit."};
static const TableLayout BRIEF_KERNELS = {COLUMNS(KERNEL_COLUMNS), .spacing = SPACE_ABOVE,
                                          .more_at = ENTRY_INDENT};

static const TableColumn MOTION_COLUMNS[] = {
    {"Cost", .width = 11}, {"Site", .at = ENTRY_INDENT}, {"Operand", .gap = 2}};
static const TableLayout MOTIONS = {COLUMNS(MOTION_COLUMNS), .spacing = SPACE_ABOVE,
                                    .more_at = INDENT};

static const TableColumn LIST_COLUMNS[] = {{.at = INDENT}};
static const TableLayout LIST = {COLUMNS(LIST_COLUMNS), .spacing = SPACE_ABOVE, .more_at = INDENT};

static bool has_sketches(const Finding *finding) {
    uint64_t sketches = 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        sketches += finding->operands[role].structure.sketches;
    }
    return sketches > 0;
}

/* The picked sites, costliest first. The caller frees `items`. */
typedef struct {
    const Finding **items;
    size_t count;
} SiteList;

static int by_falling_cost(const void *left, const void *right) {
    const Finding *a = *(const Finding *const *)left;
    const Finding *b = *(const Finding *const *)right;
    int order = FALLING(a->cost_share, b->cost_share);
    return order ? order : RISING(a, b);
}

static SiteList picked_sites(const Findings *findings, const ReportOptions *options) {
    SiteList list = {allocate(findings->site_count, sizeof(Finding *)), 0};
    for (size_t i = 0; i < findings->site_count; i++) {
        if (report_picks(options, &findings->sites[i])) {
            list.items[list.count++] = &findings->sites[i];
        }
    }
    qsort(list.items, list.count, sizeof(Finding *), by_falling_cost);
    return list;
}

/* A row for each operand. With the name of what it costs, the first row names the site. */
static void add_signals(Document *document, const Finding *finding, const char *cost) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Structure *structure = &finding->operands[role].structure;
        if (structure->sketches == 0) {
            continue;
        }
        Prose *site = document_cell(document);
        if (cost) {
            prose_add(add_site_name(site, finding), STYLE_DIM, "  %s of the %s",
                      show_share(finding->cost_share).text, cost);
            cost = NULL;
        }
        document_put(document, "%s", role_name(role));
        for (size_t i = 0; i < sizeof SHOWN_SIGNALS / sizeof *SHOWN_SIGNALS; i++) {
            document_put(document, "%s", show_signal(structure, SHOWN_SIGNALS[i]).text);
        }
        prose_add(document_cell(document), structure->worth_ranking ? STYLE_GOOD : STYLE_PLAIN,
                  "%s", exploit_names[structure->exploit]);
    }
}

static void add_signal_table(Document *document, const Findings *findings, SiteList sites,
                             size_t top) {
    document_heading(document, "Operand structure",
                     "averages over the sketched calls; - where a signal is unknown");
    document_table(document, &SIGNALS, top);
    for (size_t i = 0; i < sites.count; i++) {
        if (has_sketches(sites.items[i]) && document_entry(document)) {
            add_signals(document, sites.items[i], cost_name(findings));
        }
    }
    document_end_table(document, TOP_SHOWS_MORE);
}

static void add_kernel(Document *document, const StructureTarget *target) {
    const Structure *structure = &target->finding->operands[target->role].structure;
    Text evidence = {0};
    add_exploit_evidence(structure, &evidence);
    document_put(document, "%zu.", document->entries);
    document_put(document, "%s", show_share(target->score).text);
    add_site_name(document_cell(document), target->finding);
    document_put(document, "%s: %s", role_name(target->role), exploit_names[structure->exploit]);
    document_put(document, "%s", show_share(structure->strength).text);
    document_put(document, "%s", show_share(target->finding->cost_share).text);
    document_put(document, "%s. %s", text_string(&evidence), exploit_advice(structure->exploit));
    text_free(&evidence);
}

static void add_kernels(Document *document, const Findings *findings, const ReportOptions *options,
                        size_t top) {
    bool is_brief = options->topic == TOPIC_REUSE;
    document_heading(document, "Specialised kernels",
                     "cost share times signal strength: a priority, not a saving");
    document_table(document, is_brief ? &BRIEF_KERNELS : &KERNELS, top);
    for (size_t i = 0; i < findings->structure_target_count; i++) {
        const StructureTarget *target = &findings->structure_targets[i];
        if (report_picks(options, target->finding) && document_entry(document)) {
            add_kernel(document, target);
        }
    }
    document_end_table(document, is_brief ? "; see --report structure" : TOP_SHOWS_MORE);
}

static void add_motion(Prose *cell, const Finding *finding, Role role) {
    const OperandFinding *operand = &finding->operands[role];
    Quantity versions = show_count(operand->versions);
    prose_add(cell, STYLE_PLAIN, "%s ", role_name(role));
    bool prepack = operand_wants_prepack(finding, role);
    if (operand->motion == MOTION_STATIONARY) {
        prose_add(cell, STYLE_GOOD, "is stationary%s", prepack ? ": prepack it" : "");
    } else if (operand->motion == MOTION_CYCLING) {
        prose_add(cell, STYLE_GOOD, "cycles through %s versions%s", versions.text,
                  prepack ? ": prepack them" : "");
    } else {
        prose_add(cell, STYLE_PLAIN, "drifts: %s%s versions", versions.text,
                  operand->versions == MOST_VERSIONS ? " or more" : "");
        if (!isnan(finding->drift) && role == drifting_factor(finding->site->tally.drifts)) {
            prose_add(cell, STYLE_PLAIN, ", %s a call", show_share(finding->drift).text);
        }
    }
}

/* The factors that move in one way. */
static void add_motions(Document *document, SiteList sites, Motion motion, size_t top) {
    static const char *const titles[] = {[MOTION_STATIONARY] = "Stationary operands",
                                         [MOTION_CYCLING] =
                                             "Operands that cycle through a fixed set",
                                         [MOTION_DRIFTING] = "Drifting operands"};
    document_heading(document, titles[motion], "by their site's cost share");
    document_table(document, &MOTIONS, top);
    for (size_t i = 0; i < sites.count; i++) {
        const Finding *finding = sites.items[i];
        for (Role role = 0; role < FACTOR_COUNT; role++) {
            bool matters = motion == MOTION_DRIFTING || operand_wants_prepack(finding, role);
            if (finding->operands[role].motion == motion && matters && document_entry(document)) {
                document_put(document, "%s", show_share(finding->cost_share).text);
                add_site_name(document_cell(document), finding);
                add_motion(document_cell(document), finding, role);
            }
        }
    }
    document_end_table(document, TOP_SHOWS_MORE);
}

static void add_non_finite(Document *document, SiteList sites, size_t top) {
    document_heading(document, "NaN and Inf", "among the elements that were read");
    document_table(document, &LIST, top);
    for (size_t i = 0; i < sites.count; i++) {
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const Structure *structure = &sites.items[i]->operands[role].structure;
            if ((structure->nans > 0 || structure->infinities > 0) && document_entry(document)) {
                prose_add(add_site_name(document_cell(document), sites.items[i]), STYLE_WARNING,
                          "  %s: %s NaN and %s Inf in %s sketch%s", role_name(role),
                          show_count(structure->nans).text, show_count(structure->infinities).text,
                          show_count(structure->sketches).text,
                          structure->sketches == 1 ? "" : "es");
            }
        }
    }
    document_end_table(document, TOP_SHOWS_MORE);
}

void add_structure(Document *document, const Findings *findings, const ReportOptions *options) {
    SiteList sites = picked_sites(findings, options);
    size_t top = top_or(options, SIZE_MAX);
    if (findings->sketched) {
        add_signal_table(document, findings, sites, top);
        add_non_finite(document, sites, top);
        add_kernels(document, findings, options, top);
    } else {
        document_heading(document, "Operand structure", NULL);
        prose_add(document_sentence(document), STYLE_PLAIN,
                  "The input has no sketches. Record with OPSCOPE_SKETCH=auto or all, and without "
                  "OPSCOPE_DETAIL=counts.");
    }
    for (Motion motion = MOTION_STATIONARY; motion <= MOTION_DRIFTING; motion++) {
        add_motions(document, sites, motion, top);
    }
    free(sites.items);
}

void add_structure_briefly(Document *document, const Findings *findings,
                           const ReportOptions *options) {
    SiteList sites = picked_sites(findings, options);
    size_t top = top_or(options, BRIEF_TOP);
    add_kernels(document, findings, options, top);
    add_motions(document, sites, MOTION_STATIONARY, top);
    add_non_finite(document, sites, top);
    free(sites.items);
}

void add_operands(Document *document, const Finding *finding) {
    if (has_sketches(finding)) {
        document_heading(document, "Operands", NULL);
        document_table(document, &SITE_SIGNALS, SIZE_MAX);
        add_signals(document, finding, NULL);
        add_non_finite(document, (SiteList){&finding, 1}, ROLE_COUNT);
    }
    document_table(document, &LIST, SIZE_MAX);
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        if (finding->operands[role].motion >= MOTION_STATIONARY && document_entry(document)) {
            add_motion(document_cell(document), finding, role);
        }
    }
    document_end_table(document, TOP_SHOWS_MORE);
}
