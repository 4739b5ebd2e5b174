#include "shim/record/interludes.h"

enum {
    /* Calls are in quick succession where so many come in a window, with no more time between. */
    LEAST_BRIEF_CALLS = 32,
    LONGEST_BRIEF_NS = 20000,
    /* A thread writes a row no more often than this, unless its table is full. */
    NS_PER_ROW = 20 * NS_PER_MS,
};

void interludes_start(Interludes *interludes, uint64_t started) {
    interludes->tick = interludes->latest_site = interludes->window.calls = 0;
    interludes->window.opened_at = started;
    interludes->window.call_ns = interludes->call_ns;
}

static void write_rows(Interludes *interludes, Recorder *recorder) {
    while (interludes->count > 0) {
        size_t last = --interludes->count;
        char pairs[TIME_DETAIL_BYTES];
        Text detail = {.data = pairs, .capacity = sizeof pairs};
        numbers_encode(INTERLUDE_KEYS, &interludes->unwritten[last].time, &detail);
        recorder_add_row(recorder, &(TraceSite){.id = interludes->unwritten[last].site},
                         &(TraceRow){.kind = ROW_BETWEEN, .detail = text_span(&detail)});
    }
}

static Interlude *interlude_before(Interludes *interludes, uint64_t site) {
    size_t i = 0;
    while (i < interludes->count &&
           (interludes->unwritten[i].site != site ||
            interludes->unwritten[i].time.after != interludes->latest_site)) {
        i++;
    }
    if (i == interludes->count) {
        interludes->unwritten[i].site = site;
        interludes->unwritten[i].time = (Interlude){.after = interludes->latest_site};
        interludes->count++;
    }
    return &interludes->unwritten[i].time;
}

static void close_window(Interludes *interludes, Recorder *recorder, uint64_t site) {
    uint64_t now = clock_ns();
    uint64_t accounted =
        interludes->window.opened_at + (interludes->call_ns - interludes->window.call_ns);
    uint64_t ns = now > accounted ? now - accounted : 0;
    if (interludes->count == MOST_INTERLUDES) {
        write_rows(interludes, recorder);
    }
    Interlude *interlude = interlude_before(interludes, site);
    interlude->ns += ns;
    if (interludes->window.calls >= LEAST_BRIEF_CALLS &&
        ns < interludes->window.calls * LONGEST_BRIEF_NS) {
        interlude->brief_ns += ns;
        interlude->brief_calls += interludes->window.calls;
    }
    interludes->window.calls = 0;
    interludes->window.opened_at = now;
    interludes->window.call_ns = interludes->call_ns;
}

void interludes_arrive(Interludes *interludes, Recorder *recorder, const ThreadSite *site) {
    if (interludes_are_due(interludes) && recorder_lock(recorder)) {
        interludes->tick = coarse_clock_ns();
        if (!site->is_inside_timed_call) {
            close_window(interludes, recorder, site->flow.id);
        }
        if (interludes->tick >= interludes->write_at) {
            interludes->write_at = interludes->tick + interludes->count * NS_PER_ROW;
            write_rows(interludes, recorder);
        }
        lock_release(&recorder->lock);
    }
}

void interludes_finish(Interludes *interludes, Recorder *recorder, bool is_own) {
    if (is_own && interludes->latest_site) {
        close_window(interludes, recorder, 0);
    }
    write_rows(interludes, recorder);
}
