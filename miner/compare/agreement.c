#include "miner/compare/agreement.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/base/memory.h"
#include "miner/base/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

Excerpt excerpt_of(Span line) {
    Excerpt excerpt;
    const int most = sizeof excerpt.text - sizeof "...";
    while (line.length > 0 && strchr("\r\n", line.data[line.length - 1])) {
        line.length--;
    }
    line = trimmed(line);
    bool is_cut = line.length > (size_t)most;
    (void)snprintf(excerpt.text, sizeof excerpt.text, "%.*s%s", is_cut ? most : (int)line.length,
                   line.data, is_cut ? "..." : "");
    return excerpt;
}

static bool are_negligible(const Rules *rules, double first, double second) {
    return fabs(first) < rules->negligible && fabs(second) < rules->negligible;
}

/* NaN where only one is finite. */
static double relative_difference(double first, double second) {
    bool are_equal = first == second || (isnan(first) && isnan(second));
    return are_equal ? 0 : fabs(first - second) / fmax(fabs(first), fabs(second));
}

bool are_close(const Rules *rules, double first, double second) {
    return are_negligible(rules, first, second) ||
           (rules->tolerance > 0 && relative_difference(first, second) <= rules->tolerance);
}

bool agree_on_numbers(const OutputPair *pair, double first, double second) {
    Agreement *agreement = pair->agreement;
    double difference = relative_difference(first, second);
    if (are_close(pair->rules, first, second)) {
        agreement->match = agreement->match == MATCH_SAME ? MATCH_CLOSE : agreement->match;
        if (!are_negligible(pair->rules, first, second)) {
            agreement->largest = fmax(agreement->largest, difference);
        }
        return true;
    }
    if (agreement->match == MATCH_DIFFERENT) {
        return false;
    }
    int digits = difference > 0 ? (int)fmin(17, fmax(6, 2 - log10(difference))) : 6;
    (void)snprintf(agreement->numbers, sizeof agreement->numbers, "%.*g for %.*g", digits, second,
                   digits, first);
    return false;
}

void disagree_at(const OutputPair *pair, const char *place, uint64_t number) {
    Agreement *agreement = pair->agreement;
    if (agreement->match == MATCH_DIFFERENT) {
        return;
    }
    agreement->match = MATCH_DIFFERENT;
    (void)snprintf(agreement->where, sizeof agreement->where, "%.400s differs at %s %s", pair->name,
                   place, show_count(number).text);
}

bool is_unsteady(const OutputPair *pair, uint64_t line, uint64_t field) {
    uint64_t place = nonzero(mix(fingerprint_bytes(line, span_of(pair->name)), field));
    if (pair->are_plain) {
        map_entry(&pair->rules->unsteady, place);
    }
    return !pair->are_plain && map_find(&pair->rules->unsteady, place);
}

void rules_free(Rules *rules) {
    for (size_t i = 0; i < rules->ignored_count; i++) {
        regfree(&rules->ignored[i]);
    }
    free(rules->ignored);
    map_free(&rules->varying);
    map_free(&rules->unsteady);
}
