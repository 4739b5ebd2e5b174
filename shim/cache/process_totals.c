#include "shim/cache/process_totals.h"

#include "shim/host/message.h"
#include "shim/host/settings.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static CacheTotals own;
static CacheTotals *shared;
static atomic_bool is_announced;
static uint32_t process_number; /* forked ones have their threads at the same addresses */

/* The variable can outlive its opscope-run, and name some other file by then. */
static CacheTotals *map_shared(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size != sizeof own) {
        return NULL;
    }
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) {
        return NULL;
    }
    uint64_t mark = 0;
    bool is_ours = pread(file, &mark, sizeof mark, 0) == sizeof mark && mark == TOTALS_MARK;
    void *block =
        is_ours ? mmap(NULL, sizeof own, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return block == MAP_FAILED ? NULL : block;
}

void totals_share(void) {
    shared = shared ? shared : map_shared(settings.cache.totals);
}

void totals_unshare(void) {
    /* Another thread may be adding to it, so its address stays valid. */
    if (shared) {
        (void)!mmap(shared, sizeof own, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    }
    shared = NULL;
    is_announced = true;
}

void totals_start(void) {
    totals_share();
    memset(&own, 0, sizeof own);
    is_announced = false;
    process_number = (uint32_t)cache_totals()->processes++;
}

CacheTotals *cache_totals(void) {
    return shared ? shared : &own;
}

void totals_note_bytes(uint64_t bytes) {
    CacheTotals *totals = cache_totals();
    for (uint64_t most = totals->most_bytes;
         most < bytes && !atomic_compare_exchange_weak(&totals->most_bytes, &most, bytes);) {
    }
}

void totals_count_faster(uint64_t saved_ns) {
    uint32_t thread = (uint32_t)((uintptr_t)__builtin_thread_pointer() >> 12);
    FasterTotals *stripe = &cache_totals()->faster[(thread + process_number) % FASTER_STRIPES];
    stripe->calls++;
    if (saved_ns > 0) {
        stripe->saved_ns += saved_ns;
    }
}

void totals_announce(void) {
    if (!shared && !settings.quiet && !atomic_exchange(&is_announced, true)) {
        char bytes[TOTALS_LINE_BYTES];
        Text line = {.data = bytes, .capacity = sizeof bytes};
        totals_describe(&own, true, &line);
        message(bytes, NULL);
    }
}
