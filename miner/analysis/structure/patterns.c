#include "miner/analysis/structure/patterns.h"

static void add_call(PatternCalls *alike, const CallRecord *call, double ns) {
    alike->calls++;
    alike->ns += ns;
    if (call->flops > alike->flops ||
        (call->flops == alike->flops && call->detail.extent > alike->extent)) {
        *alike = (PatternCalls){alike->calls, alike->ns,           call->shape,
                                call->flops,  call->detail.extent, (Role)call->detail.pattern_role};
    }
}

void patterns_add(Patterns *patterns, const CallRecord *call, double site_ns) {
    const CallDetail *detail = &call->detail;
    if (detail->pattern == PATTERN_UNCHECKED) {
        return;
    }
    double ns = site_ns - patterns->checked.ns;
    add_call(&patterns->checked, call, ns);
    /* A factor that is zero or diagonal needs no product at all. */
    add_call(&patterns->with[detail->special ? PATTERN_GENERAL : detail->pattern], call, ns);
    if (detail->symmetry != SYMMETRY_NONE) {
        add_call(&patterns->symmetric, call, ns);
    }
    if (detail->symmetry == SYMMETRY_POSITIVE) {
        add_call(&patterns->positive, call, ns);
    }
}
