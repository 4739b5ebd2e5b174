#include "miner/sampler/functions.h"

#include "core/symbols/debug_file.h"
#include "core/symbols/function_symbols.h"
#include "miner/base/memory.h"
#include "miner/sampler/loop_code.h"

#include <math.h>
#include <stdlib.h>

enum { LOOP_BYTES = 512 };

typedef struct {
    uint64_t address; /* as the file's symbols count */
    double ns;
    const char *name; /* the file's; or NULL */
    bool may_be_product;
} Place;

typedef struct {
    Place *items; /* by address */
    size_t count;
} Places;

static uint64_t address_of(const Libdw *dw, Elf *elf, uint64_t offset) {
    size_t count = 0;
    const Elf64_Phdr *segments = elf ? dw->elf64_getphdr(elf) : NULL;
    for (size_t i = 0; segments && dw->elf_getphdrnum(elf, &count) == 0 && i < count; i++) {
        if (segments[i].p_type == PT_LOAD && offset - segments[i].p_offset < segments[i].p_filesz) {
            return offset - segments[i].p_offset + segments[i].p_vaddr;
        }
    }
    return offset;
}

static int by_address(const void *left, const void *right) {
    uint64_t a = ((const Place *)left)->address;
    uint64_t b = ((const Place *)right)->address;
    return (a > b) - (a < b);
}

static Places places_of(const Libdw *dw, Elf *elf, const CodeFile *file) {
    Places places = {allocate(file->ns_by_offset.count, sizeof(Place)), 0};
    Span bytes = {0};
    bytes.data = elf ? dw->elf_rawfile(elf, &bytes.length) : NULL;
    for (MapEntry *entry = NULL; (entry = map_next(&file->ns_by_offset, entry));) {
        places.items[places.count++] =
            (Place){address_of(dw, elf, entry->key - 1), entry->real, NULL,
                    !bytes.data || may_multiply_and_add(bytes, entry->key - 1)};
    }
    qsort(places.items, places.count, sizeof(Place), by_address);
    return places;
}

/* One pass over the symbols, of which a library can have hundreds of thousands. */
static bool name_places(const Elf64_Sym *symbol, const SymbolTable *table, void *context) {
    const Places *places = context;
    size_t first = 0;
    for (size_t end = places->count; first < end;) {
        size_t middle = (first + end) / 2;
        bool is_before = places->items[middle].address < symbol->st_value;
        first = is_before ? middle + 1 : first;
        end = is_before ? end : middle;
    }
    for (Place *place = places->items + first; place < places->items + places->count &&
                                               place->address - symbol->st_value < symbol->st_size;
         place++) {
        place->name = place->name ? place->name : symbol_name(table, symbol);
    }
    return true;
}

static double loop_ns_at(const Place *place) {
    return !place->name && place->may_be_product ? place->ns : 0;
}

static double hottest_loop_ns(const Places *places) {
    double most = 0;
    double ns = 0;
    const Place *first = places->items;
    for (const Place *last = first; last < places->items + places->count; last++) {
        ns += loop_ns_at(last);
        for (; last->address - first->address >= LOOP_BYTES; first++) {
            ns -= loop_ns_at(first);
        }
        most = fmax(most, ns);
    }
    return most;
}

static void visit_places(const CodeFile *file, const Places *places, FunctionVisitor *visit,
                         void *context) {
    double unnamed_ns = 0;
    double ns = 0;
    const Place *end = places->items + places->count;
    for (const Place *place = places->items; place < end; place++) {
        *(place->name ? &ns : &unnamed_ns) += place->ns;
        if (place->name && (place + 1 == end || place[1].name != place->name)) {
            visit(file, place->name, ns, 0, context);
            ns = 0;
        }
    }
    visit(file, "", unnamed_ns, hottest_loop_ns(places), context);
}

void visit_functions(const Libdw *dw, const CodeFile *file, FunctionVisitor *visit, void *context) {
    Elf *elf = dw ? elf_file_open(dw, file->path) : NULL;
    Elf *installed = elf ? elf_file_installed(dw, elf) : NULL;
    Places places = places_of(dw, elf, file);
    visit_function_symbols(dw, elf, name_places, &places);
    visit_function_symbols(dw, installed, name_places, &places);
    visit_places(file, &places, visit, context);
    free(places.items);
    if (elf) {
        dw->elf_end(installed);
        dw->elf_end(elf);
    }
}
