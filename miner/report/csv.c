/* One topic as a table for spreadsheets and data frames. */
#include "miner/base/escape.h"
#include "miner/report/json_structure.h"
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

static void write_row(const Findings *findings, const char *header, const json_t *row, FILE *out) {
    Text line = {0};
    char *keys = copy_string(header);
    for (char *rest = keys; rest;) {
        add_cell(&line, json_object_get(row, strsep(&rest, ",")));
        text_add(&line, ",");
    }
    free(keys);
    text_add(&line, findings->complete ? "true\n" : "false\n");
    write_text(&line, out);
}

/* One at a time, since there can be millions. */
static void write_shapes(const Findings *findings, const char *site, size_t most, FILE *out) {
    HotShapes shapes = hot_shapes(findings, site);
    for (size_t i = 0; i < shapes.count && i < most; i++) {
        json_t *row = shape_json(&shapes.items[i]);
        write_row(findings, HEADERS[TOPIC_SHAPES], row, out);
        json_decref(row);
    }
    free(shapes.items);
}

void render_csv(const Findings *findings, const ReportOptions *options, FILE *out) {
    const char *header = HEADERS[options->topic == TOPIC_ALL ? TOPIC_REUSE : options->topic];
    size_t most = options->top ? options->top : SIZE_MAX;
    (void)fprintf(out, "%s,complete\n", header);
    if (options->topic == TOPIC_SHAPES) {
        write_shapes(findings, options->site, most, out);
    } else {
        json_t *rows = topic_rows(findings, options, most);
        for (size_t i = 0; i < json_array_size(rows) && i < most; i++) {
            write_row(findings, header, json_array_get(rows, i), out);
        }
        json_decref(rows);
    }
    print_notes_aside(findings);
}
