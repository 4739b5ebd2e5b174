#include "shim/record/watching.h"

#include "core/base/mix.h"
#include "core/trace/detail.h"
#include "shim/host/message.h"
#include "shim/host/slow_path.h"
#include "shim/trace/note_rows.h"

#include <errno.h>

enum {
    /* A collector may keep a result for a while. One that lives longer may yet be read. */
    MOST_WAITED_CALLS = 16,
    EAGER_RESULTS = 64,
    LATER_ONE_IN = 16,
};

static atomic_bool is_refused;

static bool will_overwrite(const Call *call, const char *address) {
    const Operand *out = &call->operands[ROLE_OUT];
    uint64_t element = (uint64_t)(address - out->data) / element_size(out->precision);
    return out->access == ACCESS_WRITTEN && address >= out->data &&
           element / (uint64_t)out->stride < out->lines &&
           element % (uint64_t)out->stride < out->length;
}

static void write_fates(Thread *thread, const Fate fates[WATCHED_ELEMENTS]) {
    const Watch *watch = &thread->watch;
    Text detail = {0};
    for (size_t i = 0; i < WATCHED_ELEMENTS; i++) {
        detail_add(&detail, PLACE_NAMES[watch->places[i]], FATE_NAMES[fates[i]]);
    }
    if (!detail.failed && recorder_lock(&thread->recorder)) {
        recorder_add_row(&thread->recorder, watch->site,
                         &(TraceRow){.kind = ROW_WATCH, .detail = text_span(&detail)});
        recorder_unlock(&thread->recorder);
    }
    text_free(&detail);
}

void watching_before(Thread *thread, const Call *call) {
    Watch *watch = &thread->watch;
    if (!watch->site) {
        return;
    }
    SlowPath slow_path = slow_path_enter();
    Fate fates[WATCHED_ELEMENTS];
    bool is_settled = true;
    for (size_t i = 0; i < WATCHED_ELEMENTS; i++) {
        bool is_doomed = will_overwrite(call, watch->points.elements[i].address);
        if (!watchpoints_fate(&watch->points, i, is_doomed, &fates[i])) {
            fates[i] = FATE_UNKNOWN;
            is_settled = false;
        }
    }
    if (is_settled || ++watch->waited_calls == MOST_WAITED_CALLS) {
        write_fates(thread, fates);
        watchpoints_disarm(&watch->points);
        watch->site = NULL;
    }
    slow_path_leave(slow_path);
}

static const char *element_at(const Operand *out, WatchPlace place, uint64_t seed) {
    uint64_t rows = operand_rows(out);
    uint64_t columns = operand_columns(out);
    uint64_t row;
    uint64_t column;
    do {
        seed = scramble(seed + 1);
        row = 1 + (seed >> 32) % (rows - 2);
        column = 1 + (uint32_t)seed % (columns - 2);
    } while (row == column);
    const uint64_t diagonal = row < column ? row : column;
    const uint64_t places[PLACE_COUNT][2] = {
        [PLACE_ELSEWHERE] = {row, column},        [PLACE_DIAGONAL] = {diagonal, diagonal},
        [PLACE_LAST_ROW] = {rows - 1, column},    [PLACE_FIRST_ROW] = {0, column},
        [PLACE_LAST_COLUMN] = {row, columns - 1}, [PLACE_FIRST_COLUMN] = {row, 0}};
    return operand_line(out, places[place][!out->by_rows]) +
           places[place][out->by_rows] * element_size(out->precision);
}

static void explain_refusal(Output *output, int cause) {
    Text note = {0};
    text_format(&note, "Results cannot be watched: perf_event_open says \"%s\". %s",
                cause_of(cause),
                cause == EACCES || cause == EPERM || cause == ENOSYS
                    ? "To allow it, run sysctl kernel.perf_event_paranoid=2, and start a container "
                      "with --cap-add PERFMON."
                    : "A debugger may hold the watchpoints, or this machine has none.");
    message(text_string(&note), NULL);
    note_remark(output, text_string(&note));
    text_free(&note);
}

void watching_after(Thread *thread, ThreadSite *site, const Call *call) {
    Watch *watch = &thread->watch;
    const Operand *out = &call->operands[ROLE_OUT];
    size_t size = scalar_size(out->precision);
    if (watch->site || is_refused || (uintptr_t)out->data % size != 0 ||
        (site->watched_results >= EAGER_RESULTS && scramble(site->budget.calls) % LATER_ONE_IN)) {
        return;
    }
    /* One element tells how much is read, and the other which part. */
    watch->places[0] = PLACE_ELSEWHERE;
    watch->places[1] = PLACE_DIAGONAL + site->watched_results++ % (PLACE_COUNT - 1);
    const char *addresses[WATCHED_ELEMENTS];
    for (size_t i = 0; i < WATCHED_ELEMENTS; i++) {
        addresses[i] = element_at(out, watch->places[i], mix(site->budget.calls, i));
    }
    SlowPath slow_path = slow_path_enter();
    if (watchpoints_arm(&watch->points, addresses, size, operand_bytes(out))) {
        watch->site = site->site;
        watch->waited_calls = 0;
        watch->has_worked = true;
    } else if (!watch->has_worked && !atomic_exchange(&is_refused, true)) {
        explain_refusal(thread->recorder.output, errno);
    }
    slow_path_leave(slow_path);
}
