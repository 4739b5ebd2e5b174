/* Serving gesv and posv from kept factors, by the library's own getrs and potrs. Factors are kept
 * only where that has just given the same bits as the whole call. */
#ifndef OPSCOPE_SHIM_CACHE_FACTORS_H
#define OPSCOPE_SHIM_CACHE_FACTORS_H

#include "shim/cache/look.h"

void factors_plan(const Request *request, uint64_t expected_ns, Look *look);

/* Solves with the factors that were found. False, with the inputs as they were, where the flags
 * that the whole call would raise cannot be told. */
bool factors_serve(const Request *request, const Setup *setup, const Look *look, Effects *effects);

/* Before the real call: a scratch copy of the right-hand sides for factors_keep, or NULL. */
char *factors_copy_rhs(const Request *request);

/* After the real call has succeeded with these effects, in `ns`. */
void factors_keep(const Request *request, const Setup *setup, Look *look, const char *rhs,
                  Effects effects, uint64_t ns);

#endif
