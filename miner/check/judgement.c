#include "miner/check/judgement.h"

#include <stdlib.h>

static const struct {
    const char *option;
    Measure measure;
    Measure whole;
} LIMITS[LIMIT_COUNT] = {
#define ROW(id, option, measure, whole, meaning) {option, MEASURE_##measure, MEASURE_##whole},
    EACH_LIMIT(ROW)};

const char *limit_option(Limit limit) {
    return LIMITS[limit].option;
}

Measure limit_measure(Limit limit) {
    return LIMITS[limit].measure;
}

Measure limit_whole(Limit limit) {
    return LIMITS[limit].whole;
}

bool knows_measure(const Findings *findings, Measure measure) {
    if (measure == MEASURE_REUSABLE) {
        return findings->coverage > 0 && !findings->mining->inexact;
    }
    return measure != MEASURE_NS || mining_has_times(findings->mining);
}

void add_sentence(StringSet *sentences, Text *sentence) {
    add_note(sentences, "%s", text_string(sentence));
    text_free(sentence);
}

void judgement_free(Judgement *judgement) {
    for (size_t i = 0; i < judgement->ruling_count; i++) {
        free(judgement->rulings[i].sentence);
        free(judgement->rulings[i].causes);
    }
    comparison_free(&judgement->comparison);
    string_set_free(&judgement->problems);
    string_set_free(&judgement->notes);
    *judgement = (Judgement){0};
}
