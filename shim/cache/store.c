#include "shim/cache/store.h"

#include "core/base/clock.h"
#include "core/cache/memory_room.h"
#include "shim/cache/keys.h"
#include "shim/cache/last_seen.h"
#include "shim/cache/process_totals.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"

#include <stdlib.h>

enum { FIRST_BUCKETS = 256, BUFFER_ONE_IN = 8, CHECKED_ONE_IN = 64, MOST_SPARED = 8 };
static const uint64_t MOST_BY_DEFAULT = (uint64_t)4 << 30;
static const uint64_t CHECK_EVERY_NS = 250 * (uint64_t)NS_PER_MS;

typedef struct {
    Result **buckets;
    size_t bucket_count, count;
    Result *first, *last; /* in the queue of those to displace */
    uint64_t bytes;
    uint64_t cap; /* 0 while memory is short */
    uint64_t buffer_cap;
    uint64_t unchecked_room; /* how much more may be added before memory is checked again */
    uint64_t check_at;
} Store;

static Store store;
static Store left_behind; /* held only so that it counts as no leak */
static Lock lock;
static atomic_bool is_stuck;

/* A signal handler may have left by siglongjmp while its thread had the lock. */
static bool take_lock(void) {
    if (!is_stuck && !lock_take(&lock)) {
        is_stuck = true;
        return false;
    }
    return !is_stuck;
}

static Result **link_to(WideDigest key) {
    Result **link = &store.buckets[key.low & (store.bucket_count - 1)];
    while (*link && !same_key((*link)->facts.key, key)) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

static void enqueue(Result *result) {
    result->next_in_queue = NULL;
    *(store.first ? &store.last->next_in_queue : &store.first) = result;
    store.last = result;
}

static Result *dequeue(void) {
    Result *result = store.first;
    store.first = result->next_in_queue;
    return result;
}

static void drop_first(void) {
    Result *result = dequeue();
    *link_to(result->facts.key) = result->next_in_bucket;
    store.count--;
    store.bytes -= result_footprint(result->facts.bytes);
    result_release(result);
}

/* The host needs the memory more than we do. */
static void check_memory(uint64_t more) {
    if (more <= store.unchecked_room && coarse_clock_ns() < store.check_at) {
        return;
    }
    SlowPath slow_path = slow_path_enter();
    MemoryRoom room = memory_room("");
    uint64_t usual = room.to_keep < MOST_BY_DEFAULT ? room.to_keep : MOST_BY_DEFAULT;
    store.cap = room.is_short ? 0 : (settings.cache.bytes ? settings.cache.bytes : usual);
    store.buffer_cap = room.spare / BUFFER_ONE_IN;
    store.unchecked_room = room.is_short ? UINT64_MAX : room.bytes / CHECKED_ONE_IN;
    store.check_at = coarse_clock_ns() + CHECK_EVERY_NS;
    while (store.bytes > store.cap) {
        drop_first();
    }
    slow_path_leave(slow_path);
}

Result *store_find(WideDigest key) {
    if (!take_lock()) {
        return NULL;
    }
    check_memory(0);
    Result *result = store.count > 0 ? *link_to(key) : NULL;
    if (result) {
        result->holders++;
        result->last_use = last_seen_now();
    }
    lock_release(&lock);
    return result;
}

/* The time that it saves, for each byte and each call that it waits. */
static double worth(const Facts *facts, uint64_t distance) {
    return (double)facts->ns / (double)result_footprint(facts->bytes) / (double)(distance + 1);
}

/* In a cycle that is larger than the cap, no kept result waits longer than a newcomer would. So
 * they stay and go on hitting, where dropping the oldest would leave no hit at all. */
bool store_make_room(const Facts *facts, uint64_t distance) {
    if (!take_lock()) {
        return false;
    }
    uint64_t size = result_footprint(facts->bytes);
    check_memory(size);
    uint64_t now = last_seen_now();
    double bar = worth(facts, distance ? distance : now) / 2;
    for (int spared = 0;
         size <= store.cap && store.bytes + size > store.cap && spared < MOST_SPARED;) {
        uint64_t idle = now > store.first->last_use ? now - store.first->last_use : 0;
        if (worth(&store.first->facts, idle) < bar) {
            drop_first();
        } else {
            enqueue(dequeue());
            spared++;
        }
    }
    bool fits = store.bytes + size <= store.cap;
    lock_release(&lock);
    return fits;
}

static bool has_buckets_for_one_more(void) {
    size_t count = store.bucket_count ? 2 * store.bucket_count : FIRST_BUCKETS;
    Result **buckets = store.count == store.bucket_count ? calloc(count, sizeof(Result *)) : NULL;
    if (buckets) {
        free(store.buckets);
        store.buckets = buckets;
        store.bucket_count = count;
        for (Result *result = store.first; result; result = result->next_in_queue) {
            result->next_in_bucket = NULL;
            *link_to(result->facts.key) = result;
        }
    }
    return store.count < store.bucket_count;
}

void store_add(Result *result) {
    if (!take_lock()) {
        return;
    }
    uint64_t size = result_footprint(result->facts.bytes);
    if (store.bytes + size <= store.cap && has_buckets_for_one_more() &&
        !*link_to(result->facts.key)) {
        result->holders++;
        result->last_use = last_seen_now();
        *link_to(result->facts.key) = result;
        enqueue(result);
        store.count++;
        store.bytes += size;
        store.unchecked_room -= size < store.unchecked_room ? size : store.unchecked_room;
        totals_note_bytes(store.bytes);
    }
    lock_release(&lock);
}

bool store_allows_buffer(uint64_t bytes) {
    if (!take_lock()) {
        return false;
    }
    check_memory(bytes);
    bool allows = store.cap > 0 && bytes <= store.buffer_cap;
    totals_note_bytes(allows ? store.bytes + bytes : 0);
    lock_release(&lock);
    return allows;
}

void *buffer_new(uint64_t bytes) {
    SlowPath slow_path = slow_path_enter();
    void *buffer = store_allows_buffer(bytes) ? aligned_alloc(BUFFER_ALIGNMENT, bytes) : NULL;
    slow_path_leave(slow_path);
    return buffer;
}

void store_clear(void) {
    if (take_lock()) {
        while (store.count > 0) {
            drop_first();
        }
        store.check_at = 0;
        lock_release(&lock);
    }
}

void store_after_fork(void) {
    if (!lock_try(&lock)) {
        left_behind = store;
        store = (Store){0};
    }
    is_stuck = false;
    lock_release(&lock);
}
