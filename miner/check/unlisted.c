#include "miner/check/unlisted.h"

#include <ctype.h>

/* A call path keeps only the function by which the program entered LAPACK. NULL outside LAPACK. */
static const char *lapack_entry(const Site *site) {
    return stack_is_inside_lapack(&site->stack) ? site->stack.frames[0].function : NULL;
}

/* As dgesdd is in dgesdd_, LAPACKE_dgesdd_work and scipy_dgesdd_64_. But dggev is not in dggev3_,
 * nor dsyevx in dsyevx_2stage_: those are other routines. */
static bool is_spelled_in(const char *function, const char *name) {
    const char *found = strcasestr(function, name);
    const char *rest = found ? found + strlen(name) : NULL;
    if (!rest || isalpha((unsigned char)*rest)) {
        return false;
    }
    rest += *rest == '_';
    return !isdigit((unsigned char)*rest) || strncmp(rest, "64", 2) == 0;
}

static bool is_unlisted(const Findings *const sides[SIDE_COUNT], Family family) {
    return sides[SIDE_BASELINE]->mining->coverage.routines.omits[family] !=
           sides[SIDE_CURRENT]->mining->coverage.routines.omits[family];
}

/* The unlisted routines, and the entries that lead to one: a path cannot tell which of the calls
 * under such an entry lie inside that routine. */
static StringSet unlisted_names(const Findings *const sides[SIDE_COUNT]) {
    StringSet names = {0};
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
            const char *name = routine_name((Routine){family, precision});
            if (name && is_unlisted(sides, family)) {
                string_set_add(&names, name);
            }
        }
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sides[side]->site_count; i++) {
            const Site *site = sides[side]->sites[i].site;
            if (lapack_entry(site) && is_unlisted(sides, site->routine.family)) {
                string_set_add(&names, lapack_entry(site));
            }
        }
    }
    return names;
}

static bool is_of_or_inside(const Finding *finding, const StringSet *names) {
    const char *entry = finding ? lapack_entry(finding->site) : NULL;
    for (size_t i = 0; entry && i < names->count; i++) {
        if (is_spelled_in(entry, names->items[i])) {
            return true;
        }
    }
    return finding && string_set_has(names, routine_name(finding->site->routine));
}

size_t leave_out_unlisted(const Findings *const sides[SIDE_COUNT], Change *changes, size_t count) {
    StringSet names = unlisted_names(sides);
    size_t marked = 0;
    for (Change *change = changes; change < changes + count; change++) {
        if (is_of_or_inside(change->sides[SIDE_BASELINE], &names) ||
            is_of_or_inside(change->sides[SIDE_CURRENT], &names)) {
            change->kind = CHANGE_IGNORED;
            marked++;
        }
    }
    string_set_free(&names);
    return marked;
}
