/* Serving a call that has been made before. */
#ifndef OPSCOPE_SHIM_CACHE_WHOLE_H
#define OPSCOPE_SHIM_CACHE_WHOLE_H

#include "shim/cache/look.h"

void whole_plan(const Request *request, uint64_t expected_ns, Look *look);

/* Writes the outputs of the result that was found. False where it does not fit the call. */
bool whole_serve(const Request *request, const Look *look, Effects *effects);

/* After the call has returned with these effects, and been described to its end. */
void whole_keep(const Request *request, const Setup *setup, Look *look, Effects effects,
                uint64_t ns);

#endif
