/* One topic as a table for spreadsheets and data frames. */
#include "miner/base/escape.h"
#include "miner/report/rows.h"

#include <stdlib.h>

enum { SIGNIFICANT_DIGITS = 12 };

/* The header lines, which also name the keys to take from each row. */
static const char *const HEADERS[] = {
    [TOPIC_REUSE] = "site,label,routine,calls,flops,seconds,cost_share,coverage,estimated,"
                    "witnessed,repeats,recur,drift,reusable,verdict,exact,savings,exact_savings,"
                    "approximate_savings,seconds_saved,cache_bytes,pattern,evidence,advice,warning",
    [TOPIC_STRUCTURE] = "site,label,routine,operand,cost_share,exploit,strength,score,density,rank,"
                        "outlier,kurtosis,hist_top,distinct,adj_ratio,pos_cv,max_abs,versions,"
                        "stationary,prepack,nan,inf,advice",
    [TOPIC_SHAPES] = "routine,m,k,n,calls,flops,seconds,cost_share,gflops,intensity,bound",
    [TOPIC_MOTIFS] = "kind,length,count,flops,seconds,cost_share,estimated,description",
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

static void add_row(Text *table, const char *header, const json_t *row) {
    char *keys = copy_string(header);
    for (char *rest = keys; rest;) {
        add_cell(table, json_object_get(row, strsep(&rest, ",")));
        text_add(table, ",");
    }
    free(keys);
}

void render_csv(const Findings *findings, const ReportOptions *options, FILE *out) {
    const char *header = HEADERS[options->topic == TOPIC_ALL ? TOPIC_REUSE : options->topic];
    Text table = {0};
    text_format(&table, "%s,complete\n", header);
    json_t *rows = topic_rows(findings, options);
    for (size_t i = 0; i < json_array_size(rows) && (!options->top || i < options->top); i++) {
        add_row(&table, header, json_array_get(rows, i));
        text_add(&table, findings->complete ? "true\n" : "false\n");
    }
    json_decref(rows);
    write_text(&table, out);
    print_notes_aside(findings);
}
