/* The options that `opscope tune` and `opscope run --prove` share. */
#ifndef OPSCOPE_MINER_CLI_COMPARING_H
#define OPSCOPE_MINER_CLI_COMPARING_H

#include "miner/cli/options.h"
#include "miner/trial/series.h"

enum {
    OPTION_COMPARE = FIRST_LONG_CODE,
    OPTION_IGNORE,
    OPTION_TOLERANCE,
    OPTION_NEGLIGIBLE,
    AFTER_COMPARING_CODES
};

/* clang-format off */
#define COMPARING_OPTIONS(default_tolerance)                                                       \
    {"compare", OPTION_COMPARE, "FILE",                                                            \
     .help = "also compare a file that the program writes; may be repeated"},                      \
    {"ignore", OPTION_IGNORE, "REGEX",                                                             \
     .help = "leave out the lines that match, as for grep -E; may be repeated"},                   \
    {"tolerance", OPTION_TOLERANCE, "X",                                                           \
     .help = "the relative difference of two numbers that counts as the same (default "            \
             default_tolerance ")"},                                                               \
    {"negligible", OPTION_NEGLIGIBLE, "X",                                                         \
     .help = "two numbers count as the same if both are smaller than this, as residuals are"}
/* clang-format on */

void take_comparing_option(int code, TrialSeries *series);

#endif
