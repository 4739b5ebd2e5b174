#include "miner/compare/agreement.h"

#include "miner/base/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* NaN where only one is finite. */
static double relative_difference(double first, double second) {
    bool are_equal = first == second || (isnan(first) && isnan(second));
    return are_equal ? 0 : fabs(first - second) / fmax(fabs(first), fabs(second));
}

bool are_close(const Rules *rules, double first, double second) {
    return rules->tolerance > 0 && relative_difference(first, second) <= rules->tolerance;
}

bool agree_on_numbers(const OutputPair *pair, double first, double second) {
    Agreement *agreement = pair->agreement;
    double difference = relative_difference(first, second);
    if (are_close(pair->rules, first, second)) {
        agreement->match = MATCH_CLOSE;
        agreement->largest = fmax(agreement->largest, difference);
        return true;
    }
    int digits = difference > 0 ? (int)fmin(17, fmax(6, 2 - log10(difference))) : 6;
    (void)snprintf(agreement->numbers, sizeof agreement->numbers, "%.*g for %.*g", digits, second,
                   digits, first);
    return false;
}

void disagree_at(const OutputPair *pair, const char *place, uint64_t number) {
    Agreement *agreement = pair->agreement;
    agreement->match = MATCH_DIFFERENT;
    (void)snprintf(agreement->where, sizeof agreement->where, "%.400s differs at %s %s", pair->name,
                   place, show_count(number).text);
}

void rules_free(Rules *rules) {
    for (size_t i = 0; i < rules->ignored_count; i++) {
        regfree(&rules->ignored[i]);
    }
    free(rules->ignored);
    map_free(&rules->varying);
}
