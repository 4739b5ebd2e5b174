#include "miner/advice/terms.h"

LanguageName site_language(const Site *site) {
    /* Traces of format 1.0, and unknown versions, have the interpreter's native frames. */
    static const char *const libraries[LANGUAGE_COUNT] = {"", "libpython", "libR.", "liboct",
                                                          "libjulia"};
    for (size_t depth = 0; depth < site->stack.count; depth++) {
        const Frame *frame = &site->stack.frames[depth];
        for (LanguageName language = LANGUAGE_PYTHON; language < LANGUAGE_COUNT; language++) {
            if (frame_language(frame) == language ||
                starts_with(frame->module, libraries[language])) {
                return language;
            }
        }
        if (frame_is_users(frame)) {
            break;
        }
    }
    return LANGUAGE_NATIVE;
}

Terms terms_of(const Site *site, Role role) {
    LanguageName language = site_language(site);
    bool is_gemv = is_matrix_by_vector(site->routine);
    Terms terms = {role_name(role), is_gemv && role == ROLE_RHS ? "element" : "row", "column"};
    if (language == LANGUAGE_NATIVE || language == LANGUAGE_PYTHON || !is_product(site->routine)) {
        return terms;
    }
    static const char *const names[][FACTOR_COUNT] = {{"the left matrix", "the right matrix"},
                                                      {"the matrix", "the vector"}};
    terms.name = names[is_gemv][role];
    if (2 * site->tally.transposed_calls[role] > site->tally.fingerprinted_calls) {
        terms = (Terms){terms.name, terms.column, terms.row};
    }
    return terms;
}
