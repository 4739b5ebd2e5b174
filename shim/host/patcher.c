#include "shim/host/patcher.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>

/* Writable pages count against the system's memory, and a segment can have a gigabyte. */
static const uintptr_t LARGEST_RANGE = 2 << 20;

static void narrow(Patcher *patcher, uintptr_t start, uintptr_t end) {
    patcher->start = start > patcher->start ? start : patcher->start;
    patcher->end = end < patcher->end ? end : patcher->end;
}

/* Finds the pages around an address that have its protection. */
static void find_range(Patcher *patcher, const Elf64_Phdr *segment, uintptr_t address) {
    const ElfObject *object = patcher->object;
    uintptr_t page = getauxval(AT_PAGESZ);
    uintptr_t start = object->base + segment->p_vaddr;
    patcher->start = address & -LARGEST_RANGE;
    patcher->end = patcher->start + LARGEST_RANGE;
    narrow(patcher, start & -page, (start + segment->p_memsz + page - 1) & -page);
    patcher->protection = (segment->p_flags & PF_R ? PROT_READ : 0) |
                          (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                          (segment->p_flags & PF_X ? PROT_EXEC : 0);
    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *relro = &object->segments[i];
        if (relro->p_type != PT_GNU_RELRO) {
            continue;
        }
        /* The loader made this part read-only after relocating it, and rounded both ends down. */
        uintptr_t first = (object->base + relro->p_vaddr) & -page;
        uintptr_t last = (object->base + relro->p_vaddr + relro->p_memsz) & -page;
        if (address < first) {
            narrow(patcher, 0, first);
        } else if (address >= last) {
            narrow(patcher, last, UINTPTR_MAX);
        } else {
            narrow(patcher, first, last);
            patcher->protection = PROT_READ;
        }
    }
}

static bool protect(const Patcher *patcher, int protection) {
    return patcher->protection & PROT_WRITE ||
           mprotect((void *)patcher->start, patcher->end - patcher->start, protection) == 0;
}

bool patcher_unlock(Patcher *patcher, const void *address) {
    uintptr_t place = (uintptr_t)address;
    if (place >= patcher->start && place < patcher->end) {
        return true;
    }
    patcher_finish(patcher);
    const Elf64_Phdr *segment = elf_segment_at(patcher->object, place);
    if (!segment) {
        errno = EFAULT;
        return false;
    }
    find_range(patcher, segment, place);
    if (!protect(patcher, patcher->protection | PROT_WRITE)) {
        patcher->start = patcher->end = 0;
        return false;
    }
    return true;
}

bool patcher_store(Patcher *patcher, uintptr_t *word, uintptr_t value) {
    if (!patcher_unlock(patcher, word)) {
        return false;
    }
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
    return true;
}

void patcher_finish(Patcher *patcher) {
    if (patcher->end > patcher->start) {
        protect(patcher, patcher->protection);
    }
    patcher->start = patcher->end = 0;
}
