#include "miner/findings/packages.h"

typedef struct {
    KindId kind;
    LanguageName language;
    const char *name;
    const char *sign; /* in the file or function of its frames */
    double seconds;
} Package;

static const Package PACKAGES[] = {
    {KIND_SAME_MATRIX, LANGUAGE_PYTHON, "scipy.linalg", "/scipy/", 0.15},
    {KIND_TRIANGULAR, LANGUAGE_PYTHON, "scipy.linalg", "/scipy/", 0.15},
    {KIND_TRIANGULAR, LANGUAGE_R, "Matrix", "Matrix::", 0.8},
    {KIND_TRIANGULAR_SOLVE, LANGUAGE_PYTHON, "scipy.linalg", "/scipy/", 0.15},
    {KIND_BANDED_SOLVE, LANGUAGE_PYTHON, "scipy.linalg", "/scipy/", 0.15},
    {KIND_BANDED_SOLVE, LANGUAGE_R, "Matrix", "Matrix::", 0.8},
    {KIND_SPARSE, LANGUAGE_PYTHON, "scipy.sparse", "/scipy/", 0.15},
    {KIND_SPARSE, LANGUAGE_R, "Matrix", "Matrix::", 0.8},
};

static bool is_in_use(const Package *package, const Findings *findings) {
    for (size_t i = 0; i < findings->site_count; i++) {
        const Stack *stack = &findings->sites[i].site->stack;
        for (size_t depth = 0; depth < stack->count; depth++) {
            const Frame *frame = &stack->frames[depth];
            if (strstr(frame->file, package->sign) || strstr(frame->function, package->sign)) {
                return true;
            }
        }
    }
    return false;
}

const char *missing_package(const Target *target, const Findings *findings) {
    const Frame *line = target->edit.frame;
    for (size_t i = 0; line && target->seconds > 0 && i < sizeof PACKAGES / sizeof *PACKAGES; i++) {
        const Package *package = &PACKAGES[i];
        if (package->kind == target->kind && package->language == frame_language(line) &&
            target->seconds < package->seconds && !is_in_use(package, findings)) {
            return package->name;
        }
    }
    return NULL;
}
