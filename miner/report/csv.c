/* One topic as a table for spreadsheets and data frames. */
#include "miner/report/escape.h"
#include "miner/report/rows.h"

enum { SIGNIFICANT_DIGITS = 12 };

static const char *const REUSE_COLUMNS[] = {"site",
                                            "label",
                                            "routine",
                                            "calls",
                                            "flops",
                                            "seconds",
                                            "cost_share",
                                            "coverage",
                                            "estimated",
                                            "witnessed",
                                            "repeats",
                                            "recur",
                                            "drift",
                                            "reusable",
                                            "verdict",
                                            "exact",
                                            "savings",
                                            "exact_savings",
                                            "approximate_savings",
                                            "seconds_saved",
                                            "cache_bytes",
                                            "pattern",
                                            "evidence",
                                            "advice",
                                            "warning",
                                            NULL};
static const char *const STRUCTURE_COLUMNS[] = {
    "site",       "label",    "routine",   "operand", "cost_share", "exploit",
    "strength",   "score",    "density",   "rank",    "outlier",    "kurtosis",
    "hist_top",   "distinct", "adj_ratio", "pos_cv",  "max_abs",    "versions",
    "stationary", "nan",      "inf",       NULL};
static const char *const SHAPE_COLUMNS[] = {
    "routine", "m", "k", "n", "calls", "flops", "seconds", "gflops", "intensity", "bound", NULL};
static const char *const MOTIF_COLUMNS[] = {"kind",       "length",      "count", "flops",
                                            "cost_share", "description", NULL};

static const char *const *const COLUMNS[] = {
    [TOPIC_REUSE] = REUSE_COLUMNS,  [TOPIC_STRUCTURE] = STRUCTURE_COLUMNS,
    [TOPIC_SHAPES] = SHAPE_COLUMNS, [TOPIC_MOTIFS] = MOTIF_COLUMNS,
    [TOPIC_ALL] = REUSE_COLUMNS,
};

static void add_cell(Text *line, const json_t *value) {
    if (json_is_string(value)) {
        add_csv_text(line, json_string_value(value));
    } else if (json_is_integer(value)) {
        text_format(line, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        text_add_real(line, json_real_value(value), SIGNIFICANT_DIGITS);
    } else if (json_is_boolean(value)) {
        text_add(line, json_is_true(value) ? "true" : "false");
    }
}

void render_csv(const Findings *findings, const ReportOptions *options, FILE *out) {
    const char *const *columns = COLUMNS[options->topic];
    Text table = {0};
    for (const char *const *column = columns; *column; column++) {
        text_format(&table, "%s,", *column);
    }
    text_add(&table, "complete\n");
    json_t *rows = topic_rows(findings, options);
    for (size_t i = 0; i < json_array_size(rows) && (!options->top || i < options->top); i++) {
        for (const char *const *column = columns; *column; column++) {
            add_cell(&table, json_object_get(json_array_get(rows, i), *column));
            text_add(&table, ",");
        }
        text_add(&table, findings->complete ? "true\n" : "false\n");
    }
    json_decref(rows);
    write_text(&table, out);
    print_notes_aside(findings);
}
