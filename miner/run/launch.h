/* Starting a program under the shim. */
#ifndef OPSCOPE_MINER_RUN_LAUNCH_H
#define OPSCOPE_MINER_RUN_LAUNCH_H

#include "core/base/error.h"
#include "miner/base/memory.h"

#include <limits.h>

const char *variable_or_empty(const char *name);
void set_variable(const char *name, const char *value);
void set_owned_variable(const char *name, char *value); /* and frees it */
#define format_variable(name, ...) set_owned_variable(name, format_string(__VA_ARGS__))

/* This process's environment as it is now, for execve. The caller frees the array, and not the
 * strings, which stay valid since setenv frees none. */
char **copy_environment(void);

/* Changes such a copy by "NAME=value", which it borrows, or takes "NAME" out of it. */
char **change_environment(char **environment, const char *entry);

/* OPSCOPE_TRACE for exactly this path, with no pattern in it. */
void set_trace_path(const char *path);

bool find_own_file(char path[PATH_MAX], Error *error);
bool find_shim(char found[PATH_MAX], Error *error);

/* Adds the shim that belongs to this command, built or installed, to this process's LD_PRELOAD,
 * for the programs that it starts. */
bool preload_shim(Error *error);

/* Why a program may leave no trace: several lines, each with its newline. */
extern const char NOTHING_RECORDED_CAUSES[];

#endif
