/* Names for the frames of a stripped program, from debug files that it was recorded without. */
#ifndef OPSCOPE_MINER_ANALYSIS_PASS_LATE_NAMES_H
#define OPSCOPE_MINER_ANALYSIS_PASS_LATE_NAMES_H

#include "core/symbols/libdw.h"
#include "core/trace/frame.h"
#include "miner/base/memory.h"

/* Starts zeroed. */
typedef struct {
    bool has_loaded;
    Libdw *libdw; /* NULL where it is missing */
    Map builds;   /* a build id's digest -> Build */
} LateNames;

/* Beside those that are installed. Fails for one without a build id or without lines. */
bool late_names_add_files(LateNames *names, const StringSet *paths, Error *error);

void late_names_apply(LateNames *names, Stack *stack);

/* Gives a C++ function its plain name, where the C++ library is installed. */
void demangle_late(Frame *frame);

/* Tells of each added file that has fitted no frame. */
void late_names_note_unused(const LateNames *names, StringSet *notes);

void late_names_free(LateNames *names);

#endif
