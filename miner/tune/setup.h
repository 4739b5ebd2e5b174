/* A set of settings, as variables and as a line for the shell. */
#ifndef OPSCOPE_MINER_TUNE_SETUP_H
#define OPSCOPE_MINER_TUNE_SETUP_H

#include "miner/base/memory.h"

/* The choices for one knob exclude each other. The shim is preloaded last. */
typedef enum {
    KNOB_LIBRARY,
    KNOB_KERNELS,
    KNOB_THREADS,
    KNOB_OPENMP,
    KNOB_MALLOC,
    KNOB_CACHE,
    KNOB_COUNT
} Knob;

/* It owns its strings. */
typedef struct {
    StringSet variables;   /* each NAME=value */
    char *preload;         /* a library's path, or NULL */
    char *launcher;        /* for the cache: the command that stands for both */
    bool needs_comparison; /* it may change more than last bits, so it cannot win unchecked */
} Choice;

/* A zeroed one is the plain run's. */
typedef struct {
    const Choice *choices[KNOB_COUNT];
} Setup;

/* Each NAME=value. The caller frees the set. */
StringSet setup_variables(const Setup *setup);

/* What goes before the program's name. With `is_brief`, long values are only named. The caller
 * frees both. */
char *setup_prefix(const Setup *setup, bool is_brief);
char *setup_command(const Setup *setup, char *const *command);

/* Whether a shell, Docker and systemd all read it as it stands. */
bool needs_no_quotes(const char *word);

void choice_free(Choice *choice);

#endif
