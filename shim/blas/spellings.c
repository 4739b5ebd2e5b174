#include "shim/blas/spellings.h"

#include "shim/host/elf_object.h"

#include <string.h>

typedef struct {
    char before[10], after[8];
} Affixes;

static const Affixes CONVENTIONS[CONVENTION_COUNT] = {
    [CONVENTION_FORTRAN] = {"", "_"},
    [CONVENTION_CBLAS] = {"cblas_", ""},
    [CONVENTION_CBLAS_BATCH] = {"cblas_", "_batch"},
    [CONVENTION_LAPACKE] = {"LAPACKE_", ""},
    [CONVENTION_LAPACKE_WORK] = {"LAPACKE_", "_work"},
};

static const Affixes RENAMINGS[RENAMING_COUNT] = {
    [RENAMED_64] = {"", "64_"},
    [RENAMED_SCIPY] = {"scipy_", ""},
    [RENAMED_SCIPY_64] = {"scipy_", "64_"},
    [RENAMED_INDEX_64] = {"", "_64"},
};

static bool has_convention(Family family, Convention convention) {
    Routine routine = {.family = family};
    switch (convention) {
    case CONVENTION_FORTRAN:
        return true;
    case CONVENTION_CBLAS:
        return traits_of(routine)->origin == ORIGIN_BLAS;
    case CONVENTION_CBLAS_BATCH:
        return is_matrix_by_matrix(routine);
    default:
        return traits_of(routine)->origin == ORIGIN_LAPACK;
    }
}

static const Affixes *affixes_of(Spelling spelling) {
    static const Affixes with_result = {"cblas_", "_sub"};
    return spelling.convention == CONVENTION_CBLAS &&
                   traits_of(spelling_routine(spelling))->operation == OPERATION_COMPLEX_DOT
               ? &with_result
               : &CONVENTIONS[spelling.convention];
}

Spelling *add_spellings_like(Spelling like, Family family, Spelling *next) {
    if (!has_convention(family, like.convention)) {
        return next;
    }
    like.family = (uint16_t)family;
    const Affixes *inner = affixes_of(like);
    const Affixes *outer = &RENAMINGS[like.renaming];
    uint32_t start = gnu_hash_add(gnu_hash(outer->before), inner->before);
    for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
        const char *stem = routine_name((Routine){family, precision});
        if (stem) {
            like.precision = precision;
            like.hash =
                gnu_hash_add(gnu_hash_add(gnu_hash_add(start, stem), inner->after), outer->after);
            *next++ = like;
        }
    }
    return next;
}

/* BLAS comes first in the table of timed routines. */
static Spelling *add_spellings(Spelling like, Spelling *next) {
    for (Family family = 0; family < FAMILY_COUNT || ROUTINE_TRAITS[family].origin == ORIGIN_BLAS;
         family++) {
        next = add_spellings_like(like, family, next);
    }
    return next;
}

Spellings all_spellings(void) {
    static Spelling items[CONVENTION_COUNT * RENAMING_COUNT * FAMILY_COUNT * PRECISION_COUNT];
    static size_t count;
    if (count == 0) {
        Spelling *next = items;
        for (Renaming renaming = 0; renaming < RENAMING_COUNT; renaming++) {
            for (unsigned convention = 0; convention < CONVENTION_COUNT; convention++) {
                /* In Fortran's names the two suffixes of 64 come to the same, or to an alias. */
                if (convention != CONVENTION_FORTRAN || renaming != RENAMED_INDEX_64) {
                    next = add_spellings((Spelling){.convention = convention, .renaming = renaming},
                                         next);
                }
            }
        }
        count = (size_t)(next - items);
    }
    return (Spellings){items, count};
}

static SymbolName with_affixes(const Affixes *affixes, const char *stem) {
    SymbolName name;
    stpcpy(stpcpy(stpcpy(name.text, affixes->before), stem), affixes->after);
    return name;
}

SymbolName renamed_like(Spelling spelling, const char *plain_name) {
    return with_affixes(&RENAMINGS[spelling.renaming], plain_name);
}

SymbolName spelling_name(Spelling spelling) {
    const char *stem = routine_name(spelling_routine(spelling));
    return renamed_like(spelling, with_affixes(affixes_of(spelling), stem).text);
}

Spelling in_fortran(Spelling spelling, Family family) {
    spelling.family = family;
    spelling.convention = CONVENTION_FORTRAN;
    /* Beside cblas_dgemm_64 stands dgemm_64_. */
    spelling.renaming = spelling.renaming == RENAMED_INDEX_64 ? RENAMED_64 : spelling.renaming;
    return spelling;
}

Spelling spelling_beside(Spelling spelling, Family family) {
    spelling.family = family;
    return has_convention(family, spelling.convention) ? spelling : in_fortran(spelling, family);
}

bool spelling_is_wide(Spelling spelling) {
    return RENAMINGS[spelling.renaming].after[0] != '\0';
}

SymbolName spelling_alias(Spelling spelling, size_t index) {
    enum { AS_IT_IS, UPPER, LOWER };
    static const struct {
        char letters;
        bool toggles_underscore;
    } ALIASES[ALIAS_COUNT] = {
        {AS_IT_IS, true}, {UPPER, false}, {UPPER, true}, {LOWER, false}, {LOWER, true}};
    SymbolName alias = spelling_name(spelling);
    bool changed = ALIASES[index].letters == AS_IT_IS;
    char *end = alias.text;
    /* Not toupper, which follows the host's locale. */
    for (char first = ALIASES[index].letters == UPPER ? 'a' : 'A'; *end; end++) {
        if (ALIASES[index].letters != AS_IT_IS && *end >= first && *end < first + 26) {
            *end ^= 'a' ^ 'A';
            changed = true;
        }
    }
    if (ALIASES[index].toggles_underscore) {
        stpcpy(end[-1] == '_' ? end - 1 : end, end[-1] == '_' ? "" : "_");
    }
    return changed ? alias : (SymbolName){""};
}
