/* Looking for one result in memory and in the folder, and keeping it where it was not found. */
#ifndef OPSCOPE_SHIM_CACHE_LOOK_H
#define OPSCOPE_SHIM_CACHE_LOOK_H

#include "shim/cache/outputs.h"
#include "shim/cache/result.h"

typedef struct {
    Reason reason; /* the rest is unset for REASON_NONE */
    Account *account;
    Stakes stakes;
    uint64_t probe;
    uint64_t distance; /* in calls, back to what seems to be the same; 0 for unknown */
    WideDigest key;
    Result *found;
    bool is_misled; /* an earlier call had this probe and another key */
} Look;

void look_plan(Look *look, Account *account, Stakes stakes, uint64_t probe);

/* Sets `found`, which look_finish releases. */
void look_up(Look *look, WideDigest key, const Setup *setup);

/* After a miss whose result took `ns`: a copy of the outputs, with `effects` and `unsure_flags`
 * still to be set. NULL where it would be kept nowhere. */
Result *look_copy_result(Look *look, const Outputs *outputs, uint64_t ns, const Setup *setup);

/* Takes the result over. */
void look_keep(const Look *look, Result *result, const Setup *setup);

/* Enters a miss in the account, which has added `spent_ns` to the call. */
void look_finish(Look *look, uint64_t spent_ns);

#endif
