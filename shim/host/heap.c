/* Each slab is one mapping, cut into blocks of one size, and goes back to the system once it is
 * empty. A large block has a slab to itself. */
#include "shim/host/heap.h"

#include "shim/host/lock.h"
#include "shim/host/signals.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    SMALLEST_BITS = 6,
    LARGEST_BITS = 19,
    STEPS = 4, /* sizes from one power of two to the next */
    CLASS_COUNT = (LARGEST_BITS - SMALLEST_BITS) * STEPS + 1,
    /* Slabs grow with their class, since a process may have only so many mappings. */
    LEAST_SLAB_BYTES = 16 << 10,
    MOST_SLAB_BYTES = 4 << 20,
    GROWTH_ONE_IN = 16,
    KEPT_BYTES = 192 << 10,
};

typedef struct Slab Slab;

typedef struct {
    Slab *open; /* those with a free block */
    size_t mapped_bytes;
} SizeClass;

typedef struct {
    Lock lock;
    atomic_bool is_abandoned;
    SizeClass classes[CLASS_COUNT];
} Heap;

struct Slab {
    Heap *heap; /* NULL for that of a large block */
    SizeClass *class;
    Slab *previous, *next;
    size_t bytes, block_bytes, used_blocks;
    void *freed;     /* each starts with a pointer to the next */
    char *untouched; /* where the blocks begin that have never been used */
};

/* Right before what the caller gets. */
typedef struct {
    _Alignas(max_align_t) Slab *slab;
    char *block;
} Header;

static Heap first_heap;
static _Atomic(Heap *) current = &first_heap;

static size_t rounded_up(size_t size, size_t unit) {
    return (size + unit - 1) & -unit;
}

static void *map_pages(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

/* Rounds the bytes up to those of their class. CLASS_COUNT for a large block. */
static size_t classify(size_t *bytes) {
    if (*bytes <= 1 << SMALLEST_BITS) {
        *bytes = 1 << SMALLEST_BITS;
        return 0;
    }
    if (*bytes > 1 << LARGEST_BITS) {
        return CLASS_COUNT;
    }
    size_t bits = 63 - (size_t)__builtin_clzll(*bytes - 1);
    size_t step = ((size_t)1 << bits) / STEPS;
    *bytes = rounded_up(*bytes, step);
    return (bits - SMALLEST_BITS) * STEPS + *bytes / step - STEPS;
}

static Slab *new_slab(size_t block_bytes, size_t least_bytes) {
    size_t start = rounded_up(sizeof(Slab), sizeof(Header));
    size_t blocks = least_bytes > block_bytes ? least_bytes / block_bytes : 1;
    size_t bytes = rounded_up(start + blocks * block_bytes, PAGE);
    Slab *slab = map_pages(bytes);
    if (slab) {
        *slab =
            (Slab){.bytes = bytes, .block_bytes = block_bytes, .untouched = (char *)slab + start};
    }
    return slab;
}

static bool is_full(const Slab *slab) {
    return !slab->freed && slab->untouched + slab->block_bytes > (char *)slab + slab->bytes;
}

static void open_slab(Slab *slab) {
    slab->previous = NULL;
    slab->next = slab->class->open;
    if (slab->next) {
        slab->next->previous = slab;
    }
    slab->class->open = slab;
}

static void close_slab(Slab *slab) {
    *(slab->previous ? &slab->previous->next : &slab->class->open) = slab->next;
    if (slab->next) {
        slab->next->previous = slab->previous;
    }
}

/* Its lists may be half changed, so its blocks are never freed. */
static void abandon(Heap *heap) {
    heap->is_abandoned = true;
    Heap *fresh = current == heap ? map_pages(sizeof *fresh) : NULL;
    if (fresh && !atomic_compare_exchange_strong(&current, &heap, fresh)) {
        munmap(fresh, sizeof *fresh);
    }
}

/* A handler of a signal that is not deferred may have interrupted the holder, or jumped out. */
static bool lock_heap(Heap *heap) {
    if (heap->is_abandoned || !lock_take(&heap->lock)) {
        abandon(heap);
        return false;
    }
    return true;
}

static Slab *slab_with_room(Heap *heap, SizeClass *class, size_t block_bytes) {
    size_t bytes = LEAST_SLAB_BYTES + class->mapped_bytes / GROWTH_ONE_IN;
    Slab *slab = class->open
                     ? NULL
                     : new_slab(block_bytes, bytes < MOST_SLAB_BYTES ? bytes : MOST_SLAB_BYTES);
    if (slab) {
        slab->heap = heap;
        slab->class = class;
        class->mapped_bytes += slab->bytes;
        open_slab(slab);
    }
    return class->open;
}

static Header take_from(Slab *slab, bool *is_zeroed) {
    char *block = slab->freed ? slab->freed : slab->untouched;
    *is_zeroed = !slab->freed;
    if (slab->freed) {
        memcpy((void *)&slab->freed, block, sizeof slab->freed);
    } else {
        slab->untouched += slab->block_bytes;
    }
    slab->used_blocks++;
    if (slab->heap && is_full(slab)) {
        close_slab(slab);
    }
    return (Header){slab, block};
}

static Header take_block(size_t bytes, bool *is_zeroed) {
    size_t index = classify(&bytes);
    Heap *heap = current;
    bool is_pooled = index < CLASS_COUNT && lock_heap(heap);
    Slab *slab =
        is_pooled ? slab_with_room(heap, &heap->classes[index], bytes) : new_slab(bytes, 0);
    Header header = slab ? take_from(slab, is_zeroed) : (Header){0};
    if (is_pooled) {
        lock_release(&heap->lock);
    }
    return header;
}

static void *allocate(size_t size, size_t alignment, bool *is_zeroed) {
    alignment = alignment > sizeof(Header) ? alignment : sizeof(Header);
    uint64_t deferred = signals_defer();
    Header header = size < PTRDIFF_MAX ? take_block(size + alignment, is_zeroed) : (Header){0};
    signals_allow(deferred);
    if (!header.block) {
        errno = ENOMEM;
        return NULL;
    }
    Header *memory = (Header *)rounded_up((uintptr_t)header.block + sizeof header, alignment);
    memory[-1] = header;
    return memory;
}

void *heap_allocate(size_t size, size_t alignment) {
    bool is_zeroed;
    return allocate(size, alignment, &is_zeroed);
}

void *heap_allocate_zeroed(size_t size) {
    bool is_zeroed = false;
    void *memory = allocate(size, 1, &is_zeroed);
    return memory && !is_zeroed ? memset(memory, 0, size) : memory;
}

/* Moving its pages spares a copy, and a fault for each. NULL where it stays as it was. */
static void *grow_large_block(void *memory, size_t size) {
    Slab *slab = ((Header *)memory - 1)->slab;
    size_t start = (size_t)(((Header *)memory - 1)->block - (char *)slab);
    size_t offset = (size_t)((char *)memory - (char *)slab);
    size_t bytes = rounded_up(offset + size, PAGE);
    slab = size < PTRDIFF_MAX ? mremap(slab, slab->bytes, bytes, MREMAP_MAYMOVE) : MAP_FAILED;
    if (slab == MAP_FAILED) {
        return NULL;
    }
    *slab = (Slab){.bytes = bytes, .block_bytes = bytes - start};
    Header *moved = (Header *)((char *)slab + offset);
    moved[-1] = (Header){slab, (char *)slab + start};
    return moved;
}

void *heap_resize(void *memory, size_t size) {
    if (!memory) {
        return heap_allocate(size, 1);
    }
    const Header *header = (Header *)memory - 1;
    size_t room = (size_t)(header->block + header->slab->block_bytes - (char *)memory);
    if (size > room && !header->slab->heap) {
        return grow_large_block(memory, size);
    }
    void *resized = size <= room ? memory : heap_allocate(size, 1);
    if (resized && resized != memory) {
        memcpy(resized, memory, room);
        heap_free(memory);
    }
    return resized;
}

/* A class keeps its slabs while they are small, or blocks that come and go would map one each time.
 */
static void give_back(Slab *slab, char *block) {
    if (is_full(slab)) {
        open_slab(slab);
    }
    memcpy(block, (void *)&slab->freed, sizeof slab->freed);
    slab->freed = block;
    bool is_spare = slab->class->mapped_bytes <= KEPT_BYTES ||
                    (!slab->previous && !slab->next &&
                     slab->bytes <= slab->block_bytes + 2 * (size_t)LEAST_SLAB_BYTES);
    if (--slab->used_blocks == 0 && !is_spare) {
        close_slab(slab);
        slab->class->mapped_bytes -= slab->bytes;
        munmap(slab, slab->bytes);
    }
}

void heap_free(void *memory) {
    if (!memory) {
        return;
    }
    Header header = ((Header *)memory)[-1];
    Heap *heap = header.slab->heap;
    int host_errno = errno;
    uint64_t deferred = signals_defer();
    if (!heap) {
        munmap(header.slab, header.slab->bytes);
    } else if (lock_heap(heap)) {
        give_back(header.slab, header.block);
        lock_release(&heap->lock);
    }
    signals_allow(deferred);
    errno = host_errno;
}

size_t heap_footprint(size_t size) {
    size += sizeof(Header);
    return classify(&size) < CLASS_COUNT ? size : rounded_up(sizeof(Slab) + size, PAGE);
}

void heap_after_fork(void) {
    Heap *heap = current;
    if (lock_try(&heap->lock)) {
        lock_release(&heap->lock);
    } else {
        abandon(heap);
    }
}
