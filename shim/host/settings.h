/* The environment as it was when the shim was loaded. */
#ifndef OPSCOPE_SHIM_HOST_SETTINGS_H
#define OPSCOPE_SHIM_HOST_SETTINGS_H

#include "core/call/services.h"
#include "core/files/launcher.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum { DETAIL_AUTO, DETAIL_COUNTS, DETAIL_FULL } Detail;
typedef enum { SKETCH_AUTO, SKETCH_OFF, SKETCH_ALL } SketchMode;

typedef struct {
    bool is_on;
    const char *folder;
    const char *totals;           /* the file that opscope-run adds up in */
    uint64_t bytes, folder_bytes; /* 0 for the default */
    Level level;
    bool counts_reasons; /* for not serving a call, in the trace */
    bool verifies;
    bool serves_all;   /* even where that does not pay */
    uint64_t tunables; /* a digest of those by which glibc chooses its kernels */
} CacheSettings;

/* Strings are never NULL, and empty where unset. */
typedef struct {
    const char *trace;
    const char *label;
    const char *blas;
    const char *runner; /* part of the name of a file whose frames only start the user's code */
    Launch launch;
    const char *run_folder;   /* where the run's first process started */
    const char *start_folder; /* where this one did */
    uint64_t run;
    uint64_t began; /* when the run did, by calendar_ns */
    int first_pid;  /* of the process that began the run; 0 in the programs that it starts */
    Detail detail;
    SketchMode sketch;
    CacheSettings cache;
    bool is_asleep; /* every call goes straight to its function */
    bool records;
    bool watches;
    bool surveys; /* libraries that were not called get rows too */
    bool quiet;
    bool debug;
} Settings;

extern Settings settings;

/* Sets `debug` alone, and allocates nothing. */
void settings_load_early(void);

/* Fills `settings`, and sets OPSCOPE_RUN where it is absent. Strings of earlier settings stay
 * valid. */
void settings_load(void);

/* Warns of bad values, once. It waits for the first BLAS call, since other processes stay silent.
 */
void settings_warn(void);

/* Of the variables, as they are now, whose names start with one of these. Never 0. The list ends
 * with NULL. Allocates nothing. */
uint64_t environment_digest(const char *const *prefixes);

const char *detail_name(Detail detail);
const char *sketch_mode_name(SketchMode mode);

#endif
