/* What opscope doctor finds out: a program's libraries and processors, and the other libraries. */
#ifndef OPSCOPE_MINER_DOCTOR_CHECKUP_H
#define OPSCOPE_MINER_DOCTOR_CHECKUP_H

#include "miner/analysis/pass/mining.h"

typedef struct {
    const char *path;
    const Library *loaded; /* the first file of its family; NULL for one that is only installed */
    uint64_t threads;
    double gflops; /* NaN where it could not be measured */
} MeasuredLibrary;

/* Starts zeroed. */
typedef struct {
    const char *program; /* NULL where the system's own libraries were asked */
    int status;          /* its, as from waitpid */
    Mining mining;
    Machine machine;
    StringSet installed;
    MeasuredLibrary *libraries; /* the program's, then the installed ones from the fastest on */
    size_t library_count, loaded_count;
    int sampling_refusal; /* an errno, or 0 */
} Checkup;

/* Runs the command, which may be empty, to its end. Changes this process's environment. */
bool checkup_make(Checkup *checkup, char **command, Error *error);

void checkup_free(Checkup *checkup);

#endif
