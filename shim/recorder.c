#include "shim/recorder.h"

#include "shim/clock.h"
#include "shim/process.h"

/* With the coarse clock's lag, still within the 100 ms that a kill may lose. */
static const uint64_t FLUSH_EVERY_NS = 80 * (uint64_t)NS_PER_MS;

bool recorder_lock(Recorder *recorder) {
    if (lock_take(&recorder->lock)) {
        return true;
    }
    process_lose_calls("a thread's rows stayed locked");
    return false;
}

void recorder_unlock(Recorder *recorder) {
    uint64_t now = coarse_clock_ns();
    if (now >= recorder->flush_at) {
        recorder_flush(recorder);
        recorder->flush_at = now + FLUSH_EVERY_NS;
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

static void place_row(Recorder *recorder, const Site *site, TraceRow *row) {
    row->process = recorder->output->process;
    row->thread = recorder->thread;
    row->id = site->id;
    row->site = (Span){site->name, site->name_length};
    if (recorder->length + trace_row_bound(row) > BLOCK_BYTES) {
        write_block(recorder);
    }
}

static void append_row(Recorder *recorder, const Site *site, TraceRow *row) {
    place_row(recorder, site, row);
    if (trace_row_bound(row) > BLOCK_BYTES) {
        output_write_row(recorder->output, row);
    } else {
        recorder->length =
            (size_t)(trace_write_row(row, recorder->bytes + recorder->length) - recorder->bytes);
    }
}

void recorder_make_room(Recorder *recorder, const ThreadSite *site, TraceRow *row) {
    place_row(recorder, site->site, row);
}

void recorder_add_row(Recorder *recorder, const ThreadSite *site, TraceRow *row) {
    recorder->calls += row->calls;
    append_row(recorder, site->site, row);
}

static void empty_counters(Recorder *recorder) {
    for (size_t i = 0; i < recorder->counter_count; i++) {
        Counter *counter = &recorder->counters[recorder->used_counters[i]];
        append_row(recorder, counter->site,
                   &(TraceRow){.kind = ROW_COUNT,
                               .calls = counter->calls,
                               .flops = counter->flops,
                               .ns = counter->ns,
                               .m = counter->shape.m,
                               .k = counter->shape.k,
                               .n = counter->shape.n});
        counter->site = NULL;
    }
    recorder->counter_count = 0;
}

void recorder_flush(Recorder *recorder) {
    empty_counters(recorder);
    write_block(recorder);
}

static bool counts(const Counter *counter, const Site *site, Shape shape) {
    return counter->site == site && same_shape(counter->shape, shape);
}

static Counter *find_counter(Recorder *recorder, const Site *site, Shape shape) {
    if (recorder->counter_count == MOST_COUNTERS) {
        empty_counters(recorder);
    }
    size_t slot = fingerprint_shape(site->id, shape) % COUNTER_SLOTS;
    for (; recorder->counters[slot].site; slot = (slot + 1) % COUNTER_SLOTS) {
        if (counts(&recorder->counters[slot], site, shape)) {
            return &recorder->counters[slot];
        }
    }
    recorder->used_counters[recorder->counter_count++] = (uint16_t)slot;
    recorder->counters[slot] = (Counter){.site = site, .shape = shape};
    return &recorder->counters[slot];
}

void recorder_count(Recorder *recorder, ThreadSite *site, Shape shape, uint64_t flops,
                    uint64_t ns) {
    if (!site->counter || !counts(site->counter, site->site, shape)) {
        site->counter = find_counter(recorder, site->site, shape);
    }
    site->counter->calls++;
    site->counter->flops += flops;
    site->counter->ns += ns;
    recorder->calls++;
}
