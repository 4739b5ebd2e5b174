/* Which frames of a call path are worth naming. */
#ifndef OPSCOPE_SHIM_CALLERS_PATH_NAMES_H
#define OPSCOPE_SHIM_CALLERS_PATH_NAMES_H

#include "shim/callers/call_points.h"

/* For the call that is being made now. Calls the loader; false when memory runs out. */
bool name_call_path(CallPoints *points, const CallPoint *point, Stack *stack);

#endif
