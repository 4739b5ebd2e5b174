/* Serving gesv and posv from kept factors, by the library's own getrs and potrs. Factors are kept
 * only where that has just given the same bits as the whole call. */
#ifndef OPSCOPE_SHIM_CACHE_FACTORS_H
#define OPSCOPE_SHIM_CACHE_FACTORS_H

#include "shim/cache/keys.h"
#include "shim/cache/look.h"

void factors_plan(const Request *request, uint64_t expected_ns, Look *look);

/* Solves with kept factors. False, with the inputs as they were, where the flags
 * that the whole call would raise cannot be told. */
bool factors_serve(const Request *request, const Setup *setup, const Result *kept,
                   Effects *effects);

/* Factors the call's matrix, which takes as long as the call, and leaves its arrays as they were.
 * The caller holds the result. NULL where it would be kept nowhere, or fails the check. */
Result *factors_make(const Keys *keys, Look *look);

#endif
