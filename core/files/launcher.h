/* What an MPI launcher tells a process through its environment. */
#ifndef OPSCOPE_CORE_FILES_LAUNCHER_H
#define OPSCOPE_CORE_FILES_LAUNCHER_H

#include <stdint.h>

enum { RANK_BYTES = 64 };

typedef struct {
    /* Empty for no rank. Where variables disagree, as when one is inherited from an outer launcher,
     * it has each value, with dots between: no two ranks then share a name. */
    char rank[RANK_BYTES];
    uint64_t ranks; /* 0 where unknown */
    uint64_t job;   /* a digest that its ranks share; 0 where unknown */
} Launch;

/* Gives "" for one that is unset. */
typedef const char *ReadVariable(const char *name);

/* A batch script or an interactive shell in a Slurm allocation is no rank. May change errno. */
Launch read_launch(ReadVariable *variable);

#endif
