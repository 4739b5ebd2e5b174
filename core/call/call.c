#include "core/call/call.h"

#include "core/base/mix.h"

uint64_t call_variant(const Call *call) {
    uint64_t flags = 0;
    memcpy(&flags, &call->flags, sizeof call->flags);
    /* No routine has over five flags, so the number's high byte finds room above them. */
    uint64_t number = routine_number(call->routine);
    uint64_t variant = mix(number >> 8 << 56 | flags << 8 | (number & 255), call->alpha.bits[0]);
    for (size_t i = 0; i < call->setting_count; i++) {
        variant = mix(variant, call->settings[i]);
    }
    return mix(variant, call->alpha.bits[1]);
}

uint64_t call_result_bytes(const Call *call) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < call->operand_count; i++) {
        bytes += call->operands[i].access & ACCESS_WRITTEN ? operand_bytes(&call->operands[i]) : 0;
    }
    return bytes;
}

void call_add_flags(const Call *call, Text *text) {
    const Flags *flags = &call->flags;
    text_add(text, flags->layout == 'R' ? "row" : "col");
    text_add(text, flags->letters[0] ? " " : "");
    text_add(text, flags->letters);
    bool single = scalar_size(call->routine.precision) == sizeof(float);
    double real = load_scalar((const char *)&call->alpha.bits[0], call->routine.precision);
    double imaginary = load_scalar((const char *)&call->alpha.bits[1], call->routine.precision);
    if (real != 1 || imaginary != 0) {
        text_add(text, " alpha=");
        text_add_real(text, real, single ? 9 : 17);
    }
    if (imaginary != 0) {
        text_add(text, imaginary > 0 ? "+" : "");
        text_add_real(text, imaginary, single ? 9 : 17);
        text_add(text, "i");
    }
}
