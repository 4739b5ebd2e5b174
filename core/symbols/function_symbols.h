/* The functions in a file's symbol tables. */
#ifndef OPSCOPE_CORE_SYMBOLS_FUNCTION_SYMBOLS_H
#define OPSCOPE_CORE_SYMBOLS_FUNCTION_SYMBOLS_H

#include "core/symbols/libdw.h"

#include <stdbool.h>

typedef struct {
    const Libdw *dw;
    Elf *elf;
    size_t names; /* the index of their section */
} SymbolTable;

/* It lasts as long as the file is open. */
static inline const char *symbol_name(const SymbolTable *table, const Elf64_Sym *symbol) {
    return table->dw->elf_strptr(table->elf, table->names, symbol->st_name);
}

/* Returns whether to go on. */
typedef bool SymbolVisitor(const Elf64_Sym *symbol, const SymbolTable *table, void *context);

/* The file may be NULL. */
void visit_function_symbols(const Libdw *dw, Elf *elf, SymbolVisitor *visit, void *context);

#endif
