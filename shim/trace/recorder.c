#include "shim/trace/recorder.h"

#include "core/base/clock.h"
#include "core/base/mix.h"
#include "shim/host/signals.h"
#include "shim/host/thread_time.h"

static const uint64_t FLUSH_EVERY_NS = 80 * (uint64_t)NS_PER_MS;

/* Or less often, so that a thread with many counters does not fill the trace with them. */
static const uint64_t NS_PER_COUNT_ROW = NS_PER_MS;

/* Fewer rows than pandas looks at in one go. */
enum { MOST_BLOCKS_A_CLOCK = 32 };

/* Counters that are retired with fewer have hardly been worth their rows. */
enum { LEAST_CALLS_A_COUNTER = 32 };

bool recorder_start(Recorder *recorder, Output *output) {
    recorder->output = output;
    recorder->buffer = live_add_buffer(&output->live);
    return recorder->buffer != NULL;
}

bool recorder_lock(Recorder *recorder) {
    if (lock_take(&recorder->lock)) {
        return true;
    }
    output_lose_calls(recorder->output, "a thread's rows stayed locked");
    return false;
}

void recorder_unlock(Recorder *recorder) {
    uint64_t now = coarse_clock_ns();
    bool lacks_clock = recorder_block(recorder) >= recorder->clock_block + MOST_BLOCKS_A_CLOCK;
    if (now >= recorder->flush_at || lacks_clock) {
        if (now >= recorder->clock_at || lacks_clock) {
            recorder_flush_with_clock(recorder);
        } else {
            recorder_flush(recorder);
        }
        uint64_t rest_ns = recorder->flushed_counters * NS_PER_COUNT_ROW;
        recorder->flush_at = now + (rest_ns > FLUSH_EVERY_NS ? rest_ns : FLUSH_EVERY_NS);
        /* A worker that still makes calls has outlived any signal to stop. */
        uint32_t stopped = WORKER_STOPPED;
        atomic_compare_exchange_strong(&recorder->output->live.header->worker_state, &stopped,
                                       WORKER_RUNNING);
    }
    lock_release(&recorder->lock);
}

static size_t length_of(const Recorder *recorder) {
    return atomic_load_explicit(&recorder->buffer->state.length, memory_order_relaxed);
}

static void write_block(Recorder *recorder) {
    if (length_of(recorder) > 0) {
        uint64_t signals = signals_defer();
        output_write_block(recorder->output, recorder->buffer);
        signals_allow(signals);
    }
}

static void make_room(Recorder *recorder, size_t bytes) {
    if (length_of(recorder) + bytes > BLOCK_BYTES) {
        write_block(recorder);
    }
}

static void name_row(const Recorder *recorder, const TraceSite *site, TraceRow *row) {
    row->thread = recorder->buffer->state.thread;
    row->id = site->id;
    row->site = (Span){site->name, site->name_length};
}

void recorder_make_room(Recorder *recorder, const TraceSite *site, TraceRow *row) {
    name_row(recorder, site, row);
    make_room(recorder, trace_row_bound(row));
}

/* The row counts only once it is whole, so a kill or a jump leaves no part of one. */
static void add_named_row(Recorder *recorder, TraceRow *row) {
    RowBuffer *buffer = recorder->buffer;
    size_t bound = trace_row_bound(row);
    make_room(recorder, bound);
    row->process = recorder->output->process;
    if (bound > BLOCK_BYTES) {
        output_write_row(recorder->output, row);
    } else {
        const char *end = trace_write_row(row, buffer->bytes + length_of(recorder));
        atomic_store_explicit(&buffer->state.length, (size_t)(end - buffer->bytes),
                              memory_order_release);
    }
    recorder->calls += row->calls;
}

void recorder_add_row(Recorder *recorder, const TraceSite *site, TraceRow *row) {
    name_row(recorder, site, row);
    add_named_row(recorder, row);
}

static void append_counters(Recorder *recorder) {
    RowBuffer *buffer = recorder->buffer;
    recorder->flushed_counters = 0;
    for (size_t i = 0; i < buffer->state.counter_count; i++) {
        char detail[COUNTER_DETAIL_BYTES];
        TraceRow row = {.site.length = buffer->counters[i].name_length + sizeof detail};
        /* Before the calls leave the counter, since a kill is likeliest to come during a write. */
        make_room(recorder, trace_row_bound(&row));
        if (take_counter_row(buffer, &buffer->counters[i], detail, &row)) {
            add_named_row(recorder, &row);
            recorder->flushed_counters++;
        }
    }
}

void recorder_flush(Recorder *recorder) {
    uint64_t signals = signals_defer();
    append_counters(recorder);
    write_block(recorder);
    signals_allow(signals);
}

/* Ever more seldom, since a process may have hundreds of threads. */
static bool is_process_time_due(Output *output) {
    uint64_t age = output_time(output, clock_ns());
    uint64_t due = output->process_time_at;
    return age >= due &&
           atomic_compare_exchange_strong(&output->process_time_at, &due, age + age / 4);
}

void recorder_flush_with_clock(Recorder *recorder) {
    static const TraceSite no_site;
    char pairs[TIME_DETAIL_BYTES];
    Text detail = {.data = pairs, .capacity = sizeof pairs};
    uint64_t signals = signals_defer();
    ClockDetail time = thread_time();
    if (is_process_time_due(recorder->output)) {
        add_process_time(&time);
    }
    numbers_encode(CLOCK_KEYS, &time, &detail);
    append_counters(recorder);
    recorder_add_row(recorder, &no_site,
                     &(TraceRow){.kind = ROW_CLOCK,
                                 .fills_text_columns = true,
                                 .start = output_time(recorder->output, clock_ns()),
                                 .detail = text_span(&detail)});
    write_block(recorder);
    recorder->clock_block = recorder_block(recorder);
    recorder->clock_at = coarse_clock_ns() + FLUSH_EVERY_NS / 2;
    signals_allow(signals);
}

static bool counts(const Counter *counter, const CounterKey *key) {
    return counter->key.site == key->site && counter->key.kind == key->kind &&
           same_shape(counter->key.shape, key->shape);
}

/* The slot that has the counter, or else where it belongs. */
static uint16_t *probe(Recorder *recorder, const CounterKey *key) {
    uint16_t *slots = recorder->counter_slots;
    size_t slot = mix(key->site, shape_hash(key->shape)) % COUNTER_SLOTS;
    while (slots[slot] && !counts(&recorder->buffer->counters[slots[slot] - 1], key)) {
        slot = (slot + 1) % COUNTER_SLOTS;
    }
    return &slots[slot];
}

static void retire_counters(Recorder *recorder) {
    RowBuffer *buffer = recorder->buffer;
    recorder_flush(recorder);
    uint64_t count = atomic_exchange(&buffer->state.counter_count, 0);
    uint64_t calls = 0;
    for (size_t i = 0; i < count; i++) {
        calls += buffer->counters[i].calls;
        buffer->counters[i].key.site = 0;
    }
    memset(recorder->counter_slots, 0, sizeof recorder->counter_slots);
    recorder->name_bytes = 0;
    recorder->retirements++;
    recorder->early_retirements += calls < LEAST_CALLS_A_COUNTER * count;
}

/* A site's counters share its name. */
static uint32_t place_name(Recorder *recorder, const TraceSite *site, const Counter *sibling) {
    if (sibling && sibling->key.site == site->id) {
        return sibling->name_at;
    }
    memcpy(recorder->buffer->names + recorder->name_bytes, site->name, site->name_length);
    recorder->name_bytes += site->name_length;
    return (uint32_t)(recorder->name_bytes - site->name_length);
}

__attribute__((noinline)) static Counter *find_counter(Recorder *recorder, const TraceSite *site,
                                                       const Counter *sibling,
                                                       const CounterKey *key) {
    RowBuffer *buffer = recorder->buffer;
    uint16_t *slot = probe(recorder, key);
    if (*slot) {
        return &buffer->counters[*slot - 1];
    }
    if (!recorder_lock(recorder)) {
        return NULL;
    }
    if (buffer->state.counter_count == MOST_COUNTERS ||
        recorder->name_bytes + site->name_length > COUNTER_NAME_BYTES) {
        retire_counters(recorder);
        slot = probe(recorder, key);
    }
    uint32_t name_at = place_name(recorder, site, sibling);
    Counter *counter = &buffer->counters[buffer->state.counter_count];
    *counter =
        (Counter){.key = *key, .name_at = name_at, .name_length = (uint32_t)site->name_length};
    *slot = (uint16_t)++buffer->state.counter_count;
    lock_release(&recorder->lock);
    return counter;
}

void recorder_count(Recorder *recorder, const TraceSite *site, Counter **latest,
                    const CounterKey *key, Shape shape, uint64_t flops, uint64_t ns) {
    if (!*latest || !counts(*latest, key)) {
        *latest = find_counter(recorder, site, *latest, key);
    }
    if (*latest) {
        if (counts_size_class(key)) {
            counter_take_in(*latest, shape);
        }
        counter_add(*latest, flops, ns);
    }
    if (coarse_clock_ns() >= recorder->flush_at && recorder_lock(recorder)) {
        recorder_unlock(recorder);
    }
}
