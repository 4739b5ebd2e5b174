/* One topic as a table for spreadsheets and data frames. Its rows are the JSON report's objects. */
#include "miner/advice/report_notes.h"
#include "miner/base/escape.h"
#include "miner/report/json.h"
#include "miner/report/json_structure.h"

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

/* Rows are written one at a time, since there can be millions. */
typedef struct {
    const Findings *findings;
    const ReportOptions *options;
    const char *header;
    size_t room;
    FILE *out;
} Sheet;

/* Takes the row's reference over. */
static void write_row(Sheet *sheet, json_t *row) {
    Text line = {0};
    char *keys = copy_string(sheet->header);
    for (char *rest = keys; rest;) {
        add_cell(&line, json_object_get(row, strsep(&rest, ",")));
        text_add(&line, ",");
    }
    free(keys);
    text_add(&line, sheet->findings->complete ? "true\n" : "false\n");
    write_text(&line, sheet->out);
    json_decref(row);
    sheet->room--;
}

static void write_sites(Sheet *sheet) {
    for (size_t i = 0; i < sheet->findings->site_count && sheet->room > 0; i++) {
        const Finding *finding = &sheet->findings->sites[i];
        if (report_picks(sheet->options, finding)) {
            json_t *row = site_json(finding);
            json_put(row, "exact_savings", json_figure(finding->exact ? finding->savings : 0));
            json_put(row, "approximate_savings",
                     json_figure(finding->exact ? 0 : finding->savings));
            write_row(sheet, row);
        }
    }
}

static void write_kernels(Sheet *sheet) {
    for (size_t i = 0; i < sheet->findings->structure_target_count && sheet->room > 0; i++) {
        const StructureTarget *target = &sheet->findings->structure_targets[i];
        if (report_picks(sheet->options, target->finding)) {
            json_t *row = kernel_json(target);
            json_t *signals = operand_json(target->finding, target->role);
            json_object_update_missing(row, signals);
            json_decref(signals);
            json_put(row, "cost_share", json_figure(target->finding->cost_share));
            write_row(sheet, row);
        }
    }
}

static void write_shapes(Sheet *sheet) {
    HotShapes shapes = hot_shapes(sheet->findings, sheet->options->site);
    for (size_t i = 0; i < shapes.count && sheet->room > 0; i++) {
        write_row(sheet, shape_json(&shapes.items[i]));
    }
    free(shapes.items);
}

static void write_motifs(Sheet *sheet) {
    json_t *rows = motifs_json(sheet->findings, sheet->options);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        write_row(sheet, json_incref(json_array_get(rows, i)));
    }
    json_decref(rows);
}

void render_csv(const Findings *findings, const ReportOptions *options, FILE *out) {
    static void (*const writers[])(Sheet *) = {[TOPIC_REUSE] = write_sites,
                                               [TOPIC_STRUCTURE] = write_kernels,
                                               [TOPIC_SHAPES] = write_shapes,
                                               [TOPIC_MOTIFS] = write_motifs};
    Topic topic = first_topic(options);
    (void)fprintf(out, "%s,complete\n", HEADERS[topic]);
    writers[topic](&(Sheet){findings, options, HEADERS[topic], top_or(options, SIZE_MAX), out});
    print_notes_aside(report_notes(findings, true));
}
