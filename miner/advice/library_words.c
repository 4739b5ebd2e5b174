#include "miner/advice/library_words.h"

#include "miner/base/memory.h"

#include <stdlib.h>

/* OpenBLAS gives its name, its version, and then how it was built. */
char *library_version(const Library *library) {
    const char *start = library->config + strcspn(library->config, "0123456789");
    bool is_a_word = start == library->config || start[-1] == ' ';
    return format_string("%.*s", is_a_word ? (int)strcspn(start, " ") : 0, start);
}

char *library_title(const Library *library) {
    char *version = library_version(library);
    char *title =
        format_string("%s%s%s", library->vendor[0] ? library->vendor : base_name(library->path),
                      version[0] ? " " : "", version);
    free(version);
    return title;
}

const char *thread_variable(const Library *library) {
    if (strcmp(library->vendor, "OpenBLAS") == 0 && !library->is_on_openmp) {
        return "OPENBLAS_NUM_THREADS";
    }
    if (strcmp(library->vendor, "BLIS") == 0) {
        return "BLIS_NUM_THREADS";
    }
    return strcmp(library->vendor, "MKL") == 0 ? "MKL_NUM_THREADS" : "OMP_NUM_THREADS";
}

const char *newest_kernels(const Machine *machine) {
    return machine->vectors == VECTORS_AVX512 ? "SkylakeX" : "Haswell";
}
