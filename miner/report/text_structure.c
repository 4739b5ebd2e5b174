#include "miner/report/text_structure.h"

#include "miner/base/units.h"
#include "miner/findings/rankings.h"

#include <math.h>
#include <stdlib.h>

enum { INDENT = 2, ENTRY_INDENT = 13, BRIEF_TOP = 3, SIGNAL_COLUMNS = 10 };

static const Signal SHOWN_SIGNALS[] = {SIGNAL_DENSITY,   SIGNAL_RANK,     SIGNAL_OUTLIER,
                                       SIGNAL_KURTOSIS,  SIGNAL_HIST_TOP, SIGNAL_DISTINCT,
                                       SIGNAL_ADJ_RATIO, SIGNAL_POS_CV};

static Quantity show_signal(const Structure *structure, Signal signal) {
    double value = structure->signals[signal];
    double side = structure->signals[SIGNAL_RANK_SIDE];
    Quantity shown = {"-"};
    if (isnan(value)) {
        return shown;
    }
    if (signal == SIGNAL_RANK && !isnan(side)) {
        (void)snprintf(shown.text, sizeof shown.text, "%.0f/%.0f", value, side);
    } else if (signal == SIGNAL_DISTINCT || fabs(value) >= 100) {
        bool capped = signal == SIGNAL_DISTINCT && value == MOST_DISTINCT;
        (void)snprintf(shown.text, sizeof shown.text, fabs(value) < 1e7 ? "%.0f%s" : "%.0e%s",
                       value, capped ? "+" : "");
    } else {
        bool is_share = signal == SIGNAL_DENSITY || signal == SIGNAL_HIST_TOP;
        (void)snprintf(shown.text, sizeof shown.text, "%.*f", is_share ? 3 : 2, value);
    }
    return shown;
}

static void print_signal_names(Terminal *terminal) {
    terminal_print(terminal, STYLE_DIM, "%5s", "");
    for (size_t i = 0; i < sizeof SHOWN_SIGNALS / sizeof *SHOWN_SIGNALS; i++) {
        terminal_print(terminal, STYLE_DIM, "%*s", SIGNAL_COLUMNS, signal_names[SHOWN_SIGNALS[i]]);
    }
    terminal_print(terminal, STYLE_DIM, "  exploit");
    terminal_newline(terminal);
}

static void print_signals(Terminal *terminal, const Finding *finding) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Structure *structure = &finding->operands[role].structure;
        if (structure->sketches == 0) {
            continue;
        }
        terminal_print(terminal, STYLE_PLAIN, "%5s", role_name(role));
        for (size_t i = 0; i < sizeof SHOWN_SIGNALS / sizeof *SHOWN_SIGNALS; i++) {
            terminal_print(terminal, STYLE_PLAIN, "%*s", SIGNAL_COLUMNS,
                           show_signal(structure, SHOWN_SIGNALS[i]).text);
        }
        terminal_print(terminal, structure->worth_ranking ? STYLE_GOOD : STYLE_PLAIN, "  %s",
                       exploit_names[structure->exploit]);
        terminal_newline(terminal);
    }
}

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
    if (a->cost_share != b->cost_share) {
        return a->cost_share > b->cost_share ? -1 : 1;
    }
    return (a > b) - (a < b);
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

static void print_table(Terminal *terminal, const Findings *findings, SiteList sites, size_t top) {
    print_section_title(terminal, "Operand structure",
                        "averages over the sketched calls; - where a signal is unknown");
    terminal_newline(terminal);
    print_signal_names(terminal);
    size_t met = 0;
    for (size_t i = 0; i < sites.count; i++) {
        if (has_sketches(sites.items[i]) && met++ < top) {
            print_site_name(terminal, sites.items[i]);
            terminal_print(terminal, STYLE_DIM, "  %s of the %s",
                           show_share(sites.items[i]->cost_share).text, cost_name(findings));
            terminal_newline(terminal);
            print_signals(terminal, sites.items[i]);
        }
    }
    print_omitted(terminal, met, top);
}

static void print_evidence(Terminal *terminal, const Structure *structure) {
    const double *signals = structure->signals;
    if (structure->exploit == EXPLOIT_SPARSE) {
        terminal_print(terminal, STYLE_PLAIN, "%s zeros",
                       show_share(1 - signals[SIGNAL_DENSITY]).text);
    } else if (structure->exploit == EXPLOIT_LOW_RANK) {
        terminal_print(terminal, STYLE_PLAIN, "rank %.0f in a sample of side %.0f",
                       signals[SIGNAL_RANK], signals[SIGNAL_RANK_SIDE]);
    } else if (structure->exploit == EXPLOIT_OUTLIERS) {
        terminal_print(terminal, STYLE_PLAIN, "outlier %s, kurtosis %s",
                       show_signal(structure, SIGNAL_OUTLIER).text,
                       show_signal(structure, SIGNAL_KURTOSIS).text);
    } else if (structure->exploit == EXPLOIT_LUT && signals[SIGNAL_DISTINCT] <= LUT_VALUES) {
        terminal_print(terminal, STYLE_PLAIN, "%.0f distinct values", signals[SIGNAL_DISTINCT]);
    } else if (structure->exploit == EXPLOIT_LUT) {
        terminal_print(terminal, STYLE_PLAIN, "%s in one of 32 bins",
                       show_share(signals[SIGNAL_HIST_TOP]).text);
        double zeros = 1 - signals[SIGNAL_DENSITY];
        if (2 * zeros > signals[SIGNAL_HIST_TOP]) {
            terminal_print(terminal, STYLE_PLAIN, ", and %s zeros", show_share(zeros).text);
        }
    } else if (structure->exploit == EXPLOIT_COHERENT_ROWS) {
        terminal_print(terminal, STYLE_PLAIN, "adjacent rows differ by %s",
                       show_share(sqrt(fmax(0, signals[SIGNAL_ADJ_RATIO]))).text);
    } else {
        terminal_print(terminal, STYLE_PLAIN, "row energies vary by %s",
                       show_share(signals[SIGNAL_POS_CV]).text);
    }
}

static void print_target(Terminal *terminal, const StructureTarget *target, size_t place) {
    const Structure *structure = &target->finding->operands[target->role].structure;
    terminal_print(terminal, STYLE_PLAIN, "%3zu. %6s", place, show_share(target->score).text);
    terminal_indent(terminal, ENTRY_INDENT);
    print_site_name(terminal, target->finding);
    terminal_print(terminal, STYLE_GOOD, "  %s: %s", role_name(target->role),
                   exploit_names[structure->exploit]);
    terminal_newline(terminal);
    terminal_indent(terminal, ENTRY_INDENT);
    print_evidence(terminal, structure);
    terminal_print(terminal, STYLE_PLAIN, ". %s", exploit_advice(structure->exploit));
    terminal_newline(terminal);
}

static void print_ranking(Terminal *terminal, const Findings *findings,
                          const ReportOptions *options, size_t top) {
    print_section_title(terminal, "Specialised kernels",
                        "cost share times signal strength: a priority, not a saving");
    terminal_newline(terminal);
    size_t met = 0;
    for (size_t i = 0; i < findings->structure_target_count; i++) {
        if (report_picks(options, findings->structure_targets[i].finding) && met++ < top) {
            print_target(terminal, &findings->structure_targets[i], met);
        }
    }
    if (met == 0) {
        print_remark(terminal, "No operand has a structure that a kernel could exploit.");
    }
    if (met > top && options->topic == TOPIC_REUSE) {
        terminal_indent(terminal, ENTRY_INDENT);
        terminal_print(terminal, STYLE_DIM, "and %s more; see --report structure",
                       show_count(met - top).text);
        terminal_newline(terminal);
    } else {
        print_omitted(terminal, met, top);
    }
}

static void print_motion(Terminal *terminal, const Finding *finding, Role role) {
    const OperandFinding *operand = &finding->operands[role];
    Quantity versions = show_count(operand->versions);
    terminal_print(terminal, STYLE_PLAIN, "%s ", role_name(role));
    bool prepack = operand_wants_prepack(finding, role);
    if (operand->motion == MOTION_STATIONARY) {
        terminal_print(terminal, STYLE_GOOD, "is stationary%s", prepack ? ": prepack it" : "");
    } else if (operand->motion == MOTION_CYCLING) {
        terminal_print(terminal, STYLE_GOOD, "cycles through %s versions%s", versions.text,
                       prepack ? ": prepack them" : "");
    } else {
        terminal_print(terminal, STYLE_PLAIN, "drifts: %s%s versions", versions.text,
                       operand->versions == MOST_VERSIONS ? " or more" : "");
        if (!isnan(finding->drift) && role == drifting_factor(finding->site->tally.drifts)) {
            terminal_print(terminal, STYLE_PLAIN, ", %s a call", show_share(finding->drift).text);
        }
    }
}

/* Lists the factors that move in one way under a title; nothing where there are none. */
static void print_motions(Terminal *terminal, SiteList sites, Motion motion, size_t top) {
    static const char *const titles[] = {[MOTION_STATIONARY] = "Stationary operands",
                                         [MOTION_CYCLING] =
                                             "Operands that cycle through a fixed set",
                                         [MOTION_DRIFTING] = "Drifting operands"};
    size_t met = 0;
    for (size_t i = 0; i < sites.count; i++) {
        const Finding *finding = sites.items[i];
        for (Role role = 0; role < FACTOR_COUNT; role++) {
            bool matters = motion == MOTION_DRIFTING || operand_wants_prepack(finding, role);
            if (finding->operands[role].motion != motion || !matters || met++ >= top) {
                continue;
            }
            if (met == 1) {
                print_section_title(terminal, titles[motion], "by their site's cost share");
                terminal_newline(terminal);
            }
            terminal_print(terminal, STYLE_PLAIN, "%11s", show_share(finding->cost_share).text);
            terminal_indent(terminal, ENTRY_INDENT);
            print_site_name(terminal, finding);
            terminal_print(terminal, STYLE_PLAIN, "  ");
            print_motion(terminal, finding, role);
            terminal_newline(terminal);
        }
    }
    print_omitted(terminal, met, top);
}

static void print_non_finite(Terminal *terminal, SiteList sites, size_t top) {
    size_t met = 0;
    for (size_t i = 0; i < sites.count; i++) {
        for (Role role = 0; role < ROLE_COUNT; role++) {
            const Structure *structure = &sites.items[i]->operands[role].structure;
            if ((structure->nans == 0 && structure->infinities == 0) || met++ >= top) {
                continue;
            }
            if (met == 1) {
                print_section_title(terminal, "NaN and Inf", "among the elements that were read");
                terminal_newline(terminal);
            }
            terminal_indent(terminal, INDENT);
            print_site_name(terminal, sites.items[i]);
            terminal_print(
                terminal, STYLE_WARNING, "  %s: %s NaN and %s Inf in %s sketch%s", role_name(role),
                show_count(structure->nans).text, show_count(structure->infinities).text,
                show_count(structure->sketches).text, structure->sketches == 1 ? "" : "es");
            terminal_newline(terminal);
        }
    }
    print_omitted(terminal, met, top);
}

void print_structure(Terminal *terminal, const Findings *findings, const ReportOptions *options) {
    SiteList sites = picked_sites(findings, options);
    size_t top = options->top ? options->top : SIZE_MAX;
    if (findings->sketched) {
        print_table(terminal, findings, sites, top);
        print_non_finite(terminal, sites, top);
        print_ranking(terminal, findings, options, top);
    } else {
        terminal_heading(terminal, "Operand structure");
        print_remark(terminal, "The input has no sketches. Record with OPSCOPE_SKETCH=auto or all, "
                               "and without OPSCOPE_DETAIL=counts.");
    }
    for (Motion motion = MOTION_STATIONARY; motion <= MOTION_DRIFTING; motion++) {
        print_motions(terminal, sites, motion, top);
    }
    free(sites.items);
}

void print_structure_briefly(Terminal *terminal, const Findings *findings,
                             const ReportOptions *options) {
    size_t top = options->top ? options->top : BRIEF_TOP;
    if (findings->structure_target_count > 0) {
        print_ranking(terminal, findings, options, top);
    }
    SiteList sites = picked_sites(findings, options);
    print_motions(terminal, sites, MOTION_STATIONARY, top);
    print_non_finite(terminal, sites, top);
    free(sites.items);
}

void print_operands(Terminal *terminal, const Finding *finding) {
    if (has_sketches(finding)) {
        terminal_heading(terminal, "Operands");
        print_signal_names(terminal);
        print_signals(terminal, finding);
        print_non_finite(terminal, (SiteList){&finding, 1}, ROLE_COUNT);
    }
    for (Role role = 0, shown = 0; role < FACTOR_COUNT; role++) {
        if (finding->operands[role].motion >= MOTION_STATIONARY) {
            if (shown++ == 0) {
                terminal_newline(terminal);
            }
            terminal_indent(terminal, INDENT);
            print_motion(terminal, finding, role);
            terminal_newline(terminal);
        }
    }
}
