#include "core/trace/routine_list.h"

#include "core/trace/detail.h"

static const char *listed_name(Family family) {
    const char *real = routine_name((Routine){family, PRECISION_D});
    return (real ? real : routine_name((Routine){family, PRECISION_Z})) + 1;
}

void routine_list_encode(const RoutineList *list, Text *detail) {
    detail_add(detail, "routines", "");
    const char *separator = "";
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        if (!list->omits[family]) {
            text_add(detail, separator);
            text_add(detail, listed_name(family));
            separator = "|";
        }
    }
}

static bool has_name(Span names, const char *name) {
    while (names.length > 0) {
        if (span_is(take_until(&names, '|'), name)) {
            return true;
        }
    }
    return false;
}

void routine_list_intersect(RoutineList *list, Span names) {
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        list->omits[family] |= !has_name(names, listed_name(family));
    }
}
