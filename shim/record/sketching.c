#include "shim/record/sketching.h"

#include "core/trace/sketch_detail.h"
#include "shim/host/float_state.h"
#include "shim/host/settings.h"
#include "shim/host/signals.h"
#include "shim/trace/note_rows.h"

/* A statistics package has hundreds of sites that each do less than a sketch does. So past a
 * thread's first sketched calls, a site must have done this much for each call so far. */
enum { FREELY_SKETCHED_CALLS = 32, SITE_FLOPS_PER_SKETCH = 1 << 20 };

static void add_row(Thread *thread, const ThreadSite *site, Shape shape, Role role, Span detail) {
    if (recorder_lock(&thread->recorder)) {
        recorder_add_row(&thread->recorder, site->site,
                         &(TraceRow){.kind = ROW_SKETCH,
                                     .sequence = thread->sequence + (role != ROLE_OUT),
                                     .m = shape.m,
                                     .k = shape.k,
                                     .n = shape.n,
                                     .detail = detail});
        recorder_unlock(&thread->recorder);
    }
}

static void write_sketch(Thread *thread, const ThreadSite *site, const Call *call, Role role) {
    FloatState host = float_state_hold();
    uint64_t signals = signals_defer(); /* once, and not for each allocation */
    Sketch sketch = sketch_empty();
    Text detail = {0};
    bool taken = sketch_take(&call->operands[role], settings.sketch == SKETCH_ALL, &sketch);
    bool more = taken;
    for (size_t part = 0; more && !detail.failed; part++) {
        text_truncate(&detail, 0);
        more = sketch_encode(&sketch, role, part, &detail);
        if (!detail.failed) {
            add_row(thread, site, call->shape, role, text_span(&detail));
        }
    }
    if (!taken || detail.failed) {
        note_remark(thread->recorder.output,
                    "Some operands were not sketched, for lack of memory.");
    }
    text_free(&detail);
    sketch_free(&sketch);
    signals_allow(signals);
    float_state_release(host);
}

/* 0 where unknown. A witnessed factor has only its sample so far. */
static uint64_t contents_of(const Observation *observation, Role role) {
    if (!observation->plan.fingerprint) {
        return 0;
    }
    const Sample *sample = &observation->samples[role].sample;
    uint64_t digest = observation->digests.factors[role];
    return digest ? digest : fingerprint_bytes(0, (Span){(const char *)sample, sizeof *sample});
}

bool sketch_factors(Thread *thread, ThreadSite *site, const Observation *observation) {
    bool sparing = settings.sketch == SKETCH_AUTO;
    if (settings.sketch == SKETCH_OFF || !is_product(observation->call.routine) ||
        (sparing && settings.detail == DETAIL_COUNTS)) {
        site->next_sketched_call = UINT64_MAX;
        return false;
    }
    if (sparing) {
        /* Calls 1, 2, 5, 14, 41: the gaps are odd, so a line that serves many layers does not
         * always meet the same one. */
        site->next_sketched_call = 3 * site->budget.calls - 1;
        uint64_t least_flops = thread->sketched_calls * SITE_FLOPS_PER_SKETCH;
        if (thread->sketched_calls >= FREELY_SKETCHED_CALLS &&
            observation->call.flops < least_flops / site->budget.calls) {
            return false;
        }
        thread->sketched_calls++;
    }
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        uint64_t contents = contents_of(observation, role);
        if (!sparing || contents == 0 || contents != site->sketched_contents[role]) {
            write_sketch(thread, site, &observation->call, role);
        }
        site->sketched_contents[role] = contents;
    }
    return true;
}

void sketch_result(Thread *thread, const ThreadSite *site, const Call *call) {
    write_sketch(thread, site, call, ROLE_OUT);
}
