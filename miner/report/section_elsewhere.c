/* What took the time outside recorded calls: libraries and functions, or stretches between lines.
 */
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/advice/code_names.h"
#include "miner/advice/library_words.h"
#include "miner/findings/slow_paths.h"
#include "miner/report/sections.h"

#include <stdlib.h>

enum { DEFAULT_ROWS = 5, NAMED_FUNCTIONS = 3, WHAT_INDENT = 19 };

/* Less of a run than this needs no explaining. */
static const double LEAST_REST = 0.1;
static const double MUCH_UNRECORDED = 0.3;

static const TableColumn COLUMNS_OF_REST[] = {
    {"Share", .gap = INDENT, .width = 5},
    {"Time", .gap = 2, .width = 8},
    {"Where", .at = WHAT_INDENT},
};
static const TableLayout REST = {COLUMNS(COLUMNS_OF_REST)};

static Prose *start_row(Document *document, const Findings *findings, double share) {
    document_put(document, "%s", show_share(share).text);
    document_put(document, "%s", show_seconds(share * findings->program.seconds).text);
    return document_cell(document);
}

/* The functions of one kind in one library. */
typedef struct {
    const Elsewhere *largest[NAMED_FUNCTIONS]; /* that have a name */
    const Elsewhere *first;
    double share, unnamed_share;
} CodeGroup;

static int by_share(const void *left, const void *right) {
    const CodeGroup *a = left;
    const CodeGroup *b = right;
    int order = FALLING(a->share, b->share);
    return order ? order : RISING(a->first, b->first);
}

static void add_to_group(CodeGroup *group, const Elsewhere *place) {
    group->first = group->first ? group->first : place;
    group->share += place->share;
    group->unnamed_share += place->function[0] ? 0 : place->share;
    size_t free_place = 0;
    while (free_place < NAMED_FUNCTIONS && group->largest[free_place]) {
        free_place++;
    }
    if (place->function[0] && free_place < NAMED_FUNCTIONS) {
        group->largest[free_place] = place;
    }
}

/* Waiting is a group too, with no place. Returns their number. */
static size_t group_code(const Findings *findings, CodeGroup *groups) {
    size_t count = 0;
    Map known = {0};
    groups[count++].share = findings->program.waiting_share;
    for (size_t i = 0; i < findings->elsewhere_count; i++) {
        const Elsewhere *place = &findings->elsewhere[i];
        Span library = span_of(place->kind == CODE_OPSCOPE ? "" : place->library);
        MapEntry *entry = map_entry(&known, nonzero(fingerprint_bytes(place->kind, library)));
        entry->pointer = entry->pointer ? entry->pointer : &groups[count++];
        add_to_group(entry->pointer, place);
    }
    map_free(&known);
    qsort(groups, count, sizeof *groups, by_share);
    return count;
}

static bool is_stripped(const CodeGroup *group) {
    return group->first && group->first->kind == CODE_OTHER &&
           2 * group->unnamed_share > group->share;
}

static void add_group(Prose *cell, const CodeGroup *group) {
    const Elsewhere *first = group->first;
    if (first->kind == CODE_OPSCOPE) {
        prose_add(cell, STYLE_PLAIN, "%s", code_remark(first));
        return;
    }
    prose_take(cell, STYLE_NAME, code_file_name(first));
    if (code_remark(first) || is_stripped(group)) {
        prose_add(cell, STYLE_PLAIN, " (%s)", is_stripped(group) ? "stripped" : code_remark(first));
    }
    for (size_t i = 0; i < NAMED_FUNCTIONS && group->largest[i] &&
                       group->largest[i]->share >= (i == 0 ? 0.5 : 1) * LEAST_SHOWN_SHARE;
         i++) {
        char *name = code_function_name(group->largest[i]);
        prose_add(cell, STYLE_PLAIN, "%s %s %s", i == 0 ? ":" : ",", name,
                  show_share(group->largest[i]->share).text);
        free(name);
    }
}

static void say_where_symbols_are(Document *document, const Elsewhere *place) {
    const char *package = symbol_package(place->library);
    Prose *line = document_sentence(document);
    if (package) {
        prose_add(line, STYLE_DIM, "To name the stripped functions, install %s and record again.",
                  package);
    } else if (starts_with(place->library, "/usr/") &&
               !starts_with(place->library, "/usr/local/")) {
        prose_add(line, STYLE_DIM,
                  "For functions, install the package that find-dbgsym-packages %s names, and "
                  "record again.",
                  place->library);
    }
}

static void add_functions(Document *document, const Findings *findings, size_t most) {
    CodeGroup *groups = allocate(findings->elsewhere_count + 1, sizeof *groups);
    size_t count = group_code(findings, groups);
    const Elsewhere *stripped = NULL;
    document_heading(document, "The rest, by function", NULL);
    document_table(document, &REST, SIZE_MAX);
    for (size_t i = 0; i < count && i < most && groups[i].share >= LEAST_SHOWN_SHARE; i++) {
        Prose *cell = start_row(document, findings, groups[i].share);
        if (groups[i].first) {
            add_group(cell, &groups[i]);
        } else {
            prose_add(cell, STYLE_PLAIN, "%swaiting: for input, other processes or a processor",
                      findings->mining->profile.misses_kernel ? "in the kernel, or " : "");
        }
        bool matters = is_stripped(&groups[i]) && groups[i].share >= LEAST_REST;
        stripped = !stripped && matters ? groups[i].first : stripped;
    }
    if (stripped) {
        say_where_symbols_are(document, stripped);
    }
    if (unrecorded_blas_share(findings) >= MUCH_UNRECORDED &&
        findings->mining->surroundings.load.waiting < LEAST_REST) {
        prose_add(document_sentence(document), STYLE_PLAIN,
                  "Calls on short vectors, such as dot and axpy, are not recorded. If a loop makes "
                  "those, one gemv or gemm in its place is often several times as fast.");
    }
    free(groups);
}

static void add_stretch(Prose *prose, const Stretch *stretch) {
    if (!stretch->after && !stretch->before) {
        prose_add(prose, STYLE_PLAIN, "while no process that calls BLAS was running");
        return;
    }
    if (!stretch->after || !stretch->before) {
        prose_add(prose, STYLE_PLAIN,
                  stretch->after ? "after the last call, at " : "before the first call, at ");
        add_line_name(prose, stretch->after ? stretch->after : stretch->before);
        return;
    }
    prose_add(prose, STYLE_PLAIN, stretch->is_one_line ? "between the calls of " : "between ");
    add_line_name(prose, stretch->after);
    if (!stretch->is_one_line) {
        prose_add(prose, STYLE_PLAIN, " and ");
        add_line_name(prose, stretch->before);
    }
}

static void add_stretches(Document *document, const Findings *findings, size_t most) {
    const Stretch *stretches = findings->stretches;
    if (findings->stretch_count == 0 || stretches->share < LEAST_SHOWN_SHARE) {
        return;
    }
    document_heading(document, "The rest, by line", NULL);
    document_table(document, &REST, SIZE_MAX);
    for (size_t i = 0;
         i < findings->stretch_count && i < most && stretches[i].share >= LEAST_SHOWN_SHARE; i++) {
        add_stretch(start_row(document, findings, stretches[i].share), &stretches[i]);
    }
}

static void say_how_to_sample(Document *document, const Profile *profile) {
    Prose *line = document_sentence(document);
    if (profile->refusal) {
        prose_add(line, STYLE_DIM, SAMPLING_REFUSED, profile->refusal);
    } else {
        prose_add(
            line, STYLE_DIM,
            "This trace does not look into the rest, so it has no finding of the kind "
            "outside-blas. That needs the launcher: opscope PROGRAM samples functions, unless "
            "OPSCOPE_SAMPLE is 0.");
    }
}

void add_elsewhere(Document *document, const Findings *findings, const ReportOptions *options) {
    const Mining *mining = findings->mining;
    bool is_brief = options->topic == TOPIC_OVERVIEW && !document->is_page && !options->top;
    size_t most = top_or(options, is_brief ? DEFAULT_ROWS : DEFAULT_TOP);
    bool has_samples = mining->profile.runs > 0;
    if (!(1 - findings->program.seen_share >= LEAST_REST)) {
        return;
    }
    if (has_samples) {
        add_functions(document, findings, most);
    }
    add_stretches(document, findings, has_samples && is_brief ? 2 : most);
    if (!has_samples) {
        say_how_to_sample(document, &mining->profile);
    }
}
