#include "shim/host/this_thread.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum { MOST_THREADS = 16384, CACHE_LINE = 64 };

typedef struct {
    _Alignas(CACHE_LINE) ThisThread thread;
    int ended_rounds; /* of key destructors */
    atomic_bool is_taken;
} Slot;

/* Common storage comes last, so this does not spread the small variables over more pages. */
__attribute__((common)) Slot thread_slots[MOST_THREADS];
static ThisThread beyond_limit = {.is_shared = true};

/* glibc finds no value under a key that is out of range. */
static _Atomic(pthread_key_t) key = PTHREAD_KEYS_MAX;
static void (*clean_up_thread)(void);

/* The key's value once a thread has given its slot back, before the last round of destructors. */
static char has_ended;
enum { CLEANED_ROUNDS = PTHREAD_DESTRUCTOR_ITERATIONS - 1 };

static void end_round(Slot *slot) {
    pthread_setspecific(key, slot);
    if (clean_up_thread) {
        clean_up_thread();
    }
    if (++slot->ended_rounds == CLEANED_ROUNDS) {
        pthread_setspecific(key, &has_ended);
        slot->is_taken = false;
    }
}

/* In the last round, sanitizers take the thread apart. One that still calls BLAS by then keeps its
 * slot and its state, whose rows are written when the process ends. */
__attribute__((no_sanitize("address", "thread"))) static void end_thread(void *value) {
    if (value != &has_ended && ((Slot *)value)->ended_rounds < CLEANED_ROUNDS) {
        end_round(value);
    }
}

static void create_key(void) {
    pthread_key_t created;
    if (pthread_key_create(&created, end_thread) == 0) {
        key = created;
    }
}

__attribute__((noinline)) static ThisThread *take_slot(int ended_rounds) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    for (Slot *slot = thread_slots; slot < thread_slots + MOST_THREADS; slot++) {
        if (!slot->is_taken && !atomic_exchange(&slot->is_taken, true)) {
            slot->thread = (ThisThread){0};
            slot->ended_rounds = ended_rounds;
            if (pthread_setspecific(key, slot) == 0) {
                return &slot->thread;
            }
            slot->is_taken = false;
            break;
        }
    }
    return &beyond_limit;
}

/* Never inlined, so that a function which names this_thread many times looks it up once. */
__attribute__((noinline)) ThisThread *find_this_thread(void) {
    void *value = pthread_getspecific(atomic_load_explicit(&key, memory_order_relaxed));
    if (value && value != &has_ended) {
        return &((Slot *)value)->thread;
    }
    return take_slot(value ? CLEANED_ROUNDS : 0);
}

void on_thread_end(void (*clean_up)(void)) {
    clean_up_thread = clean_up;
}
