#include "core/base/spreadsheet.h"

#include <string.h>

static bool is_number_or_date(const char *text) {
    return strchr("0123456789.", *text) && !text[strspn(text, "0123456789.,:/+-eE% ")];
}

bool needs_apostrophe(const char *cell, const char *at, SpreadsheetGuard guard) {
    if (at > cell && at[-1] != ';') {
        return false;
    }
    bool reversibly = guard == GUARD_REVERSIBLY;
    const char *start = at + strspn(at, reversibly ? "' \"" : " \"");
    return *start && (strchr("=+-@\t\r", *start) || (reversibly && is_number_or_date(start)));
}
