#include "shim/trace/recorder.h"

#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "shim/host/clock.h"
#include "shim/host/message.h"
#include "shim/host/thread_time.h"

/* With the coarse clock's lag, still within the 100 ms that a kill may lose. */
static const uint64_t FLUSH_EVERY_NS = 80 * (uint64_t)NS_PER_MS;

/* A thread's first calls are written at once. Short-lived workers are often killed, as by Python's
 * multiprocessing.Pool, and would otherwise lose all of them. */
enum { EAGER_BLOCKS = 64 };

bool recorder_lock(Recorder *recorder) {
    if (lock_take(&recorder->lock)) {
        return true;
    }
    output_lose_calls(recorder->output, "a thread's rows stayed locked");
    return false;
}

void recorder_unlock(Recorder *recorder) {
    uint64_t now = coarse_clock_ns();
    if (now >= recorder->flush_at) {
        if (now >= recorder->clock_at) {
            recorder_flush_with_clock(recorder);
        } else {
            recorder_flush(recorder);
        }
        recorder->flush_at = recorder->block > EAGER_BLOCKS ? now + FLUSH_EVERY_NS : 0;
    }
    lock_release(&recorder->lock);
}

static void write_block(Recorder *recorder) {
    if (recorder->length > 0) {
        output_write(recorder->output, (Span){recorder->bytes, recorder->length});
        recorder->length = 0;
        recorder->block++;
    }
}

void recorder_make_room(Recorder *recorder, const TraceSite *site, TraceRow *row) {
    row->process = recorder->output->process;
    row->thread = recorder->thread;
    row->id = site->id;
    row->site = (Span){site->name, site->name_length};
    if (recorder->length + trace_row_bound(row) > BLOCK_BYTES) {
        write_block(recorder);
    }
}

void recorder_add_row(Recorder *recorder, const TraceSite *site, TraceRow *row) {
    recorder_make_room(recorder, site, row);
    recorder->calls += row->calls;
    if (trace_row_bound(row) > BLOCK_BYTES) {
        output_write_row(recorder->output, row);
    } else {
        recorder->length =
            (size_t)(trace_write_row(row, recorder->bytes + recorder->length) - recorder->bytes);
    }
}

/* Its figures stay out of the columns, whose sums count each call once. */
static void append_served(Recorder *recorder, const TraceSite *site, uint64_t calls, uint64_t ns) {
    char pairs[256];
    Text detail = {.data = pairs, .capacity = sizeof pairs};
    detail_add(&detail, "calls", digits_of(calls).text);
    detail_add(&detail, "saved", digits_of(ns).text);
    recorder_add_row(recorder, site, &(TraceRow){.kind = ROW_SERVED, .detail = text_span(&detail)});
}

static void append_counter(Recorder *recorder, Counter *counter) {
    uint64_t calls = counter->calls - counter->written_calls;
    uint64_t ns = counter->ns - counter->written_ns;
    if (calls == 0) {
        return;
    }
    if (counter->kind == ROW_SERVED) {
        append_served(recorder, counter->site, calls, ns);
    } else {
        recorder_add_row(recorder, counter->site,
                         &(TraceRow){.kind = ROW_COUNT,
                                     .calls = calls,
                                     .flops = calls * counter->flops,
                                     .ns = ns,
                                     .m = counter->shape.m,
                                     .k = counter->shape.k,
                                     .n = counter->shape.n});
    }
    counter->written_calls += calls;
    counter->written_ns += ns;
}

static void append_counters(Recorder *recorder) {
    for (size_t i = 0; i < recorder->counter_count; i++) {
        append_counter(recorder, &recorder->counters[recorder->used_counters[i]]);
    }
}

void recorder_flush(Recorder *recorder) {
    append_counters(recorder);
    write_block(recorder);
}

void recorder_flush_with_clock(Recorder *recorder) {
    static const TraceSite no_site;
    char pairs[256];
    Text detail = {.data = pairs, .capacity = sizeof pairs};
    ThreadTime time = thread_time();
    detail_add(&detail, "running", digits_of(time.running_ns).text);
    detail_add(&detail, "delayed", digits_of(time.delayed_ns).text);
    append_counters(recorder);
    recorder_add_row(recorder, &no_site,
                     &(TraceRow){.kind = ROW_CLOCK,
                                 .start = output_time(recorder->output, clock_ns()),
                                 .detail = text_span(&detail)});
    write_block(recorder);
    recorder->clock_at = coarse_clock_ns() + FLUSH_EVERY_NS / 2;
}

static bool counts(const Counter *counter, const TraceSite *site, RowKind kind,
                   const Shape *shape) {
    return counter->site == site && counter->kind == kind && same_shape(counter->shape, *shape);
}

/* Where the counter is, or else where it belongs. */
static Counter *probe(Recorder *recorder, const TraceSite *site, RowKind kind, const Shape *shape) {
    size_t slot = fingerprint_shape(site->id, *shape) % COUNTER_SLOTS;
    while (recorder->counters[slot].site && !counts(&recorder->counters[slot], site, kind, shape)) {
        slot = (slot + 1) % COUNTER_SLOTS;
    }
    return &recorder->counters[slot];
}

static void retire_counters(Recorder *recorder) {
    for (; recorder->counter_count > 0; recorder->counter_count--) {
        Counter *counter =
            &recorder->counters[recorder->used_counters[recorder->counter_count - 1]];
        append_counter(recorder, counter);
        counter->site = NULL;
    }
}

__attribute__((noinline)) static Counter *find_counter(Recorder *recorder, const TraceSite *site,
                                                       RowKind kind, const Shape *shape,
                                                       uint64_t flops) {
    Counter *counter = probe(recorder, site, kind, shape);
    if (counter->site) {
        return counter;
    }
    if (!recorder_lock(recorder)) {
        return NULL;
    }
    if (recorder->counter_count == MOST_COUNTERS) {
        retire_counters(recorder);
        counter = probe(recorder, site, kind, shape);
    }
    recorder->used_counters[recorder->counter_count++] = (uint16_t)(counter - recorder->counters);
    *counter = (Counter){.site = site, .kind = kind, .shape = *shape, .flops = flops};
    lock_release(&recorder->lock);
    return counter;
}

/* There is one writer, so no atomic addition is needed. */
static void add_to(_Atomic(uint64_t) *sum, uint64_t amount) {
    atomic_store_explicit(sum, atomic_load_explicit(sum, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

void recorder_count(Recorder *recorder, const TraceSite *site, Counter **latest, RowKind kind,
                    const Shape *shape, uint64_t flops, uint64_t ns) {
    if (!*latest || !counts(*latest, site, kind, shape)) {
        *latest = find_counter(recorder, site, kind, shape, flops);
    }
    if (*latest) {
        add_to(&(*latest)->ns, ns);
        add_to(&(*latest)->calls, 1);
    }
    if (coarse_clock_ns() >= recorder->flush_at && recorder_lock(recorder)) {
        recorder_unlock(recorder);
    }
}
