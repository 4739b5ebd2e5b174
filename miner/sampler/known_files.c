#include "miner/sampler/known_files.h"

#include "core/base/text.h"

bool file_starts_with_any(const char *path, const char *const *prefixes) {
    while (*prefixes && !starts_with(base_name(path), *prefixes)) {
        prefixes++;
    }
    return *prefixes != NULL;
}

bool is_blas_file(const char *path) {
    static const char *const names[] = {
        "libblas",    "libcblas",    "liblapack", "libopenblas",  "libscipy_openblas",
        "libmkl_",    "libblis",     "libflame",  "libflexiblas", "libRblas",
        "libRlapack", "libgslcblas", "libatlas",  "libarmpl",     NULL};
    return file_starts_with_any(path, names);
}

bool is_thread_pool_file(const char *path) {
    static const char *const names[] = {"libgomp", "libomp", "libiomp", "libtbb", NULL};
    return file_starts_with_any(path, names);
}
