#include "shim/cache/request.h"

#include "core/base/clock.h"
#include "shim/blas/reader.h"

bool attempt_forward(Attempt *attempt) {
    const Request *request = attempt->request;
    uint64_t start = clock_ns();
    effects_start();
    uintptr_t returned = request->forward(request->route);
    attempt->effects = effects_finish();
    attempt->plain_ns = clock_ns() - start;
    if (returns_info(request->spelling)) {
        attempt->effects.returned = load_integer(&returned, request->dialect);
    }
    bool is_valid = describe_outcome(request->spelling, request->dialect, request->arguments,
                                     returned, request->call);
    if (is_valid && request->ledger) {
        ledger_note_time(request->ledger, request->call, attempt->plain_ns);
    }
    return is_valid;
}

bool attempt_has_failed(const Attempt *attempt) {
    const void *info = attempt->request->call->info;
    return (info ? load_integer(info, (Dialect){.width = WIDTH_32}) : attempt->effects.returned) !=
           0;
}
