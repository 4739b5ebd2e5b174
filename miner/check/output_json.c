#include "core/trace/frame_names.h"
#include "miner/check/output_formats.h"
#include "miner/report/json_structure.h"

#include <stdlib.h>

enum { SCHEMA = 1 };

static const char *const SIDE_KEYS[SIDE_COUNT] = {"baseline", "current"};

static json_t *measure_json(Measure measure, Total amount) {
    return measure == MEASURE_NS ? json_figure((double)amount / 1e9) : json_count(amount);
}

static json_t *amounts_json(const Findings *input, const Total amounts[MEASURE_COUNT]) {
    static const char *const keys[MEASURE_COUNT] = {"flops", "reusable_flops", "calls", "seconds"};
    json_t *object = json_object();
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        json_put(object, keys[measure],
                 knows_measure(input, measure) ? measure_json(measure, amounts[measure])
                                               : json_null());
    }
    return object;
}

static json_t *input_json(const Judgement *judgement, Side side) {
    const Findings *input = judgement->sides[side];
    if (!input || judgement->problems.count > 0) {
        return json_null();
    }
    json_t *object = amounts_json(input, judgement->comparison.totals.of[side]);
    json_put(object, "estimated", json_boolean(input->estimated));
    json_put(object, "inputs", json_texts(&input->mining->inputs));
    return object;
}

static json_t *change_json(const Judgement *judgement, const Change *change) {
    const Finding *finding = latest_finding(change);
    const Frame *frame = stack_headline_frame(&finding->site->stack);
    bool has_line = frame && frame->line > 0;
    json_t *object = site_identity_json(finding);
    json_put(object, "file", has_line ? json_text(frame->file) : json_null());
    json_put(object, "line", has_line ? json_count(frame->line) : json_null());
    json_put(object, "change", json_text(change_name(change->kind)));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        json_t *figures = json_null();
        if (change->sides[side]) {
            figures = amounts_json(judgement->sides[side], change->amounts.of[side]);
            json_put(figures, "site", json_text(change->sides[side]->name));
        }
        json_put(object, SIDE_KEYS[side], figures);
    }
    char *advice = phrase_advice(change);
    json_put(object, "advice", json_text_or_null(advice));
    free(advice);
    return object;
}

static json_t *ruling_json(const Judgement *judgement, const Ruling *ruling) {
    json_t *object = json_object();
    json_put(object, "limit", json_text(limit_option(ruling->limit)));
    json_put(object, "verdict", json_text(status_name(ruling->status)));
    json_put(object, "allowed", json_figure(ruling->allowed / 100));
    json_put(object, "found", json_figure(ruling->found / 100));
    json_put(object, "lowest", json_figure(ruling->lowest / 100));
    json_put(object, "highest", json_figure(ruling->highest / 100));
    json_put(object, "message", json_text(ruling->sentence));
    json_t *sites = json_array();
    for (size_t i = 0; i < ruling->cause_count; i++) {
        json_push(sites, change_json(judgement, ruling->causes[i].change));
    }
    json_put(object, "sites", sites);
    return object;
}

void write_check_json(const Judgement *judgement, size_t top, FILE *out) {
    (void)top;
    json_t *document = json_object();
    json_put(document, "schema", json_count(SCHEMA));
    json_put(document, "verdict", json_text(status_name(judgement->status)));
    json_put(document, "problems", json_texts(&judgement->problems));
    json_put(document, "notes", json_texts(&judgement->notes));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        json_put(document, SIDE_KEYS[side], input_json(judgement, side));
    }
    json_t *limits = json_array();
    for (size_t i = 0; i < judgement->ruling_count; i++) {
        json_push(limits, ruling_json(judgement, &judgement->rulings[i]));
    }
    json_put(document, "limits", limits);
    json_t *sites = json_array();
    for (size_t i = 0; i < judgement->comparison.count; i++) {
        json_push(sites, change_json(judgement, &judgement->comparison.changes[i]));
    }
    json_put(document, "sites", sites);
    json_print(document, out);
}
