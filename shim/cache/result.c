#include "shim/cache/result.h"

#include "shim/host/heap.h"

#include <stdlib.h>
#include <sys/mman.h>

/* Large ones have pages of their own, which take no more than they need. */
enum { MAPPED_BYTES = 64 << 10, HUGE_PAGE = 2 << 20, PAGE = 4096 };

uint64_t result_footprint(uint64_t bytes) {
    uint64_t size = sizeof(Result) + bytes;
    return bytes < MAPPED_BYTES ? heap_footprint(size) : (size + PAGE - 1) / PAGE * PAGE;
}

/* A fault for each page would cost several times as much as the copy. */
static void *map_pages(uint64_t size) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (size < 2 * (uint64_t)HUGE_PAGE ? MAP_POPULATE : 0);
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (pages != MAP_FAILED && !(flags & MAP_POPULATE)) {
        madvise(pages, size, MADV_HUGEPAGE);
    }
    return pages == MAP_FAILED ? NULL : pages;
}

Result *result_new(const Facts *facts) {
    Result *result = facts->bytes < MAPPED_BYTES ? calloc(1, sizeof *result + facts->bytes)
                                                 : map_pages(result_footprint(facts->bytes));
    if (result) {
        result->holders = 1;
        result->facts = *facts;
    }
    return result;
}

void result_release(Result *result) {
    if (result && --result->holders == 0) {
        if (result->facts.bytes < MAPPED_BYTES) {
            free(result);
        } else {
            munmap(result, result_footprint(result->facts.bytes));
        }
    }
}
