#include "miner/analysis/flow/unread.h"

#include "core/trace/detail.h"

#include <math.h>

static const double MOST_READ = 0.5;
/* Computing a part still reads both factors. */
static const double LEAST_LEFT = 0.15;
enum { MOST_UNKNOWN_ONE_IN = 4 };

/* Wilson's bound, which for no element read is close to the rule of three. */
static double upper_bound(double read, double count) {
    const double z = 1.96;
    double rate = read / count;
    double spread = z * sqrt(rate * (1 - rate) / count + z * z / (4 * count * count));
    return (rate + z * z / (2 * count) + spread) / (1 + z * z / count);
}

Reading reading_of(const Tally *tally) {
    const uint64_t *fates = tally->watched[PLACE_ELSEWHERE];
    Reading reading = {.watched = fates[FATE_READ] + fates[FATE_UNREAD],
                       .read = fates[FATE_READ],
                       .unknown = fates[FATE_UNKNOWN]};
    /* An element whose fate is unknown may have been read. */
    double count = (double)reading.watched + (double)reading.unknown;
    reading.most_read =
        count > 0 ? upper_bound((double)reading.read + (double)reading.unknown, count) : 1;
    reading.is_hardly_read =
        reading.most_read <= MOST_READ && reading.unknown <= reading.watched / MOST_UNKNOWN_ONE_IN;
    for (WatchPlace place = PLACE_DIAGONAL; place < PLACE_COUNT; place++) {
        fates = tally->watched[place];
        reading.is_read[place] = fates[FATE_READ] >= 2 && fates[FATE_UNREAD] == 0;
    }
    return reading;
}

void reading_add(Tally *tally, Span detail) {
    for (Span key, value; detail_next(&detail, &key, &value);) {
        for (size_t i = 0; i < (size_t)PLACE_COUNT * FATE_COUNT; i++) {
            tally->watched[i / FATE_COUNT][i % FATE_COUNT] +=
                span_is(key, PLACE_NAMES[i / FATE_COUNT]) &&
                span_is(value, FATE_NAMES[i % FATE_COUNT]);
        }
    }
}

void reading_finish(Tally *tally) {
    Reading reading = reading_of(tally);
    double share = reading.is_hardly_read ? 1 - reading.most_read : 0;
    tally->wastes[KIND_UNREAD] =
        (WasteTally){share > 0 ? (double)tally_working_calls(tally) : 0,
                     share * (double)tally->flops, fmin(share, 1 - LEAST_LEFT) * (double)tally->ns};
}
