/* Keeping text from being run or converted by a spreadsheet that opens a CSV file. */
#ifndef OPSCOPE_CORE_BASE_SPREADSHEET_H
#define OPSCOPE_CORE_BASE_SPREADSHEET_H

#include <stdbool.h>

typedef enum {
    GUARD_FORMULAS,
    /* Numbers and dates too. Text that has apostrophes of its own gets one more, so that a reader
     * can take the guard off again. */
    GUARD_REVERSIBLY,
} SpreadsheetGuard;

/* Whether an apostrophe belongs before `at`, a place in the terminated string `cell`. That can be
 * its start, or follow a semicolon, where some locales split cells. */
bool needs_apostrophe(const char *cell, const char *at, SpreadsheetGuard guard);

#endif
