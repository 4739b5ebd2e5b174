#include "core/symbols/function_symbols.h"

void visit_function_symbols(const Libdw *dw, Elf *elf, SymbolVisitor *visit, void *context) {
    for (Elf_Scn *section = NULL; elf && (section = dw->elf_nextscn(elf, section));) {
        const Elf64_Shdr *header = dw->elf64_getshdr(section);
        bool has_symbols =
            header && (header->sh_type == SHT_SYMTAB || header->sh_type == SHT_DYNSYM);
        const Elf_Data *data = has_symbols ? dw->elf_getdata(section, NULL) : NULL;
        for (size_t i = 0; data && i < data->d_size / sizeof(Elf64_Sym); i++) {
            const Elf64_Sym *symbol = (const Elf64_Sym *)data->d_buf + i;
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
                !visit(symbol, &(SymbolTable){dw, elf, header->sh_link}, context)) {
                return;
            }
        }
    }
}
