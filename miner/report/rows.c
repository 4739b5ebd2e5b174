#include "miner/report/rows.h"

#include <stdlib.h>

const char *row_text(const json_t *row, const char *key) {
    const char *text = json_string_value(json_object_get(row, key));
    return text ? text : "";
}

double row_number(const json_t *row, const char *key) {
    return json_number_value(json_object_get(row, key));
}

static json_t *reuse_rows(json_t *sites) {
    for (size_t i = 0; i < json_array_size(sites); i++) {
        json_t *site = json_array_get(sites, i);
        bool exact = json_is_true(json_object_get(site, "exact"));
        double savings = row_number(site, "savings");
        json_put(site, "exact_savings", json_figure(exact ? savings : 0));
        json_put(site, "approximate_savings", json_figure(exact ? 0 : savings));
    }
    return json_incref(sites);
}

typedef struct {
    json_t *row;
    double score;
    size_t arrival;
} Ranked;

static int by_score(const void *left, const void *right) {
    const Ranked *a = left;
    const Ranked *b = right;
    if (a->score != b->score) {
        return a->score > b->score ? -1 : 1;
    }
    return a->arrival < b->arrival ? -1 : 1;
}

static Ranked operand_row(const json_t *site, Role role, json_t *operand, size_t arrival) {
    static const char *const site_keys[] = {"site", "label", "routine", "cost_share"};
    double score = row_number(site, "cost_share") * row_number(operand, "strength");
    for (size_t i = 0; i < sizeof site_keys / sizeof *site_keys; i++) {
        json_put(operand, site_keys[i], json_incref(json_object_get(site, site_keys[i])));
    }
    json_put(operand, "operand", json_text(role_name(role)));
    json_put(operand, "score", json_figure(score));
    return (Ranked){operand, score, arrival};
}

static json_t *structure_rows(const json_t *sites) {
    Ranked *ranked = allocate(json_array_size(sites) * ROLE_COUNT, sizeof *ranked);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *site = json_array_get(sites, i);
        for (Role role = ROLE_LHS; role < ROLE_COUNT; role++) {
            json_t *operand = json_object_get(json_object_get(site, "operands"), role_name(role));
            if (row_text(operand, "exploit")[0]) {
                ranked[count] = operand_row(site, role, operand, count);
                count++;
            }
        }
    }
    qsort(ranked, count, sizeof *ranked, by_score);
    json_t *rows = checked(json_array());
    for (size_t i = 0; i < count; i++) {
        json_push(rows, json_incref(ranked[i].row));
    }
    free(ranked);
    return rows;
}

json_t *topic_rows(const Findings *findings, const ReportOptions *options) {
    json_t *document =
        findings_json(findings, &(ReportOptions){.topic = TOPIC_ALL, .site = options->site});
    json_t *sites = json_object_get(document, "sites");
    json_t *rows = NULL;
    switch (options->topic) {
    case TOPIC_STRUCTURE:
        rows = structure_rows(sites);
        break;
    case TOPIC_SHAPES:
        rows = json_incref(json_object_get(document, "shapes"));
        break;
    case TOPIC_MOTIFS:
        rows = json_incref(json_object_get(document, "motifs"));
        break;
    default:
        rows = reuse_rows(sites);
    }
    json_decref(document);
    return rows;
}
