#include "miner/findings/terms.h"

#include "miner/findings/remedies.h"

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
