/* Choosing the trace file without destroying anything. */
#ifndef OPSCOPE_SHIM_TRACE_FILE_CLAIM_H
#define OPSCOPE_SHIM_TRACE_FILE_CLAIM_H

#include "core/files/trace_file.h"

#include <sys/stat.h>

/* The strings live as long as the process. */
typedef struct {
    int descriptor;
    struct stat status;
    uint64_t number; /* that no other process in the file has */
    uint64_t generation;
    char *path;
    const char *shown_path;
    const char *remark;
} TraceFile;

/* Opens this run's trace for appending: empty, or with the rows of its other processes. Those
 * that come meanwhile wait for trace_file_admit_others. False with errno set. */
bool trace_file_claim(TraceFile *file);
void trace_file_admit_others(const TraceFile *file);

/* A new descriptor for a file that was claimed, or -1. */
int trace_file_reopen(const char *path);

#endif
