#include "miner/report/json_elsewhere.h"

#include "miner/advice/code_names.h"
#include "miner/report/json_structure.h"

#include <stdlib.h>

static json_t *with_time(json_t *object, const Findings *findings, double share) {
    json_put(object, "seconds", json_figure(share * findings->program.seconds));
    json_put(object, "program_share", json_figure(share));
    return object;
}

json_t *elsewhere_json(const Findings *findings, const ReportOptions *options) {
    if (findings->mining->profile.runs == 0 || isnan(findings->program.seconds)) {
        return json_null();
    }
    json_t *array = json_array();
    for (size_t i = 0; i < findings->elsewhere_count && has_room(array, options); i++) {
        const Elsewhere *place = &findings->elsewhere[i];
        char *function = code_function_name(place);
        json_t *object = json_object();
        json_put(object, "library", json_text(place->library));
        json_put(object, "function", json_text_or_null(function));
        json_put(object, "about", json_text_or_null(code_remark(place) ? code_remark(place) : ""));
        json_push(array, with_time(object, findings, place->share));
        free(function);
    }
    return array;
}

json_t *place_json(const Frame *frame) {
    json_t *object = json_object();
    json_put(object, "function", json_text(frame ? frame->function : ""));
    json_put(object, "file", json_text(frame ? frame->file : ""));
    json_put(object, "line", json_count(frame ? frame->line : 0));
    return object;
}

json_t *stretches_json(const Findings *findings, const ReportOptions *options) {
    if (findings->stretch_count == 0) {
        return json_null();
    }
    json_t *array = json_array();
    for (size_t i = 0; i < findings->stretch_count && has_room(array, options); i++) {
        const Stretch *stretch = &findings->stretches[i];
        json_t *object = json_object();
        json_put(object, "after", stretch->after ? place_json(stretch->after) : json_null());
        json_put(object, "before", stretch->before ? place_json(stretch->before) : json_null());
        json_push(array, with_time(object, findings, stretch->share));
    }
    return array;
}
