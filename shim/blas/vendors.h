/* What is known of each maker's library. A new one is a row of the table in vendors.c. */
#ifndef OPSCOPE_SHIM_BLAS_VENDORS_H
#define OPSCOPE_SHIM_BLAS_VENDORS_H

#include "shim/blas/spellings.h"
#include "shim/host/elf_object.h"
#include "shim/host/scope.h"

/* How to ask a library for one of its settings. */
typedef struct {
    const char *name;
    uint64_t (*read)(const void *function, int argument);
    int argument;
} SettingQuery;

enum { MOST_QUERIES = 8, MOST_PREFIXES = 4 };

/* Lists end with NULL, and any member may be absent. */
typedef struct {
    const char *name;
    const char *marker;                   /* a symbol that only its libraries define */
    const char *files[MOST_PREFIXES + 1]; /* how their names start */
    const char *thread_count;             /* a function that takes no argument */
    bool allows_conjugate_only;
    void (*describe)(const Module *module, Text *detail); /* its version and kernels, as pairs */

    /* All that decides its bits, beside its file. */
    SettingQuery settings[MOST_QUERIES + 1];
    const char *variables[MOST_PREFIXES + 1]; /* how their names start */
    bool reads_variables_late;                /* at its first use, and not when it is loaded */
    bool minds_alignment;                     /* beyond 16 bytes */

    /* For one that hands its work on to libraries that it opens itself, and never closes. */
    SettingQuery forwarding;                /* changes when they do */
    const char *plugins[MOST_PREFIXES + 1]; /* how their files' names start */
    /* Or adds them. False where none of them is what computes this routine. */
    bool (*add_backends)(const void *forwarding, Spelling spelling, Scope *scope);
    bool has_unseen_backends; /* whose files cannot be told */
} Vendor;

/* The first for NULL, and NULL after the last. A module can be several, as OpenBLAS is LAPACKE. */
const Vendor *next_vendor_of(const Module *module, const Vendor *previous);

/* Adds what the path of a library without a vendor's symbols says. The module may be NULL. */
void describe_unmarked(const Module *module, Text *detail);

/* Whether it lies in a file that is named as one of theirs. */
bool returns_into_vendor(const char *return_address);

/* Under any name that builds give it. NULL where the module itself has none, or the name is. */
const void *vendor_function(const Module *module, const char *name);

/* Notes the variables that a library finds as it is loaded. The caller has the loader to itself. */
void vendors_note_load(const ElfObject *object);

/* A digest of the variables that the module has read; 0 where that cannot be known. */
uint64_t vendor_variables(const Vendor *vendor, const Module *module);

#endif
