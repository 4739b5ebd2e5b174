#include "shim/detect/batches.h"

#include "core/base/mix.h"

enum { LEAST_STREAK = 8, PEEKED = 8, SMALLEST_PAGE = 4096, LEAST_FLOPS = 1 << 13 };

/* The peek when the next vector cannot be read. */
static const uint64_t UNSEEN = 1;

static bool share_page(uintptr_t a, uintptr_t b) {
    return a / SMALLEST_PAGE == b / SMALLEST_PAGE;
}

/* The start of the vector `step` bytes on. There may be none, so it reads only pages that the given
 * one lies in. 0 where those elements are all equal, as in an array that is yet to be filled. */
__attribute__((no_sanitize("address", "thread"))) static uint64_t peek(const Operand *vector,
                                                                       intptr_t step) {
    uint64_t count = operand_rows(vector);
    size_t size = element_size(vector->precision);
    intptr_t spacing = (vector->lines > 1 ? vector->stride : 1) * (intptr_t)size;
    uintptr_t first = (uintptr_t)vector->data;
    uintptr_t last = first + (uintptr_t)((intptr_t)(count - 1) * spacing);
    uint64_t digest = 0;
    uint32_t previous = 0;
    size_t changes = 0;
    for (intptr_t i = 0; i < PEEKED && (uint64_t)i < count; i++) {
        uintptr_t own = first + (uintptr_t)(i * spacing);
        uintptr_t word =
            (own + (uintptr_t)step + scalar_size(vector->precision) - sizeof previous) &
            ~(sizeof previous - 1);
        if (!share_page(word, own) && !share_page(word, first) && !share_page(word, last)) {
            return UNSEEN;
        }
        uint32_t bits = *(const volatile uint32_t *)word;
        changes += i > 0 && bits != previous;
        digest = mix(digest, previous = bits);
    }
    return changes > 0 ? digest | 2 : 0;
}

void batches_note_inputs(VectorRun *run, const Call *call) {
    const Operand *vector = &call->operands[ROLE_RHS];
    intptr_t step = (intptr_t)((uintptr_t)vector->data - run->vector);
    if (step == 0 || step != run->step || call->flops < LEAST_FLOPS) {
        run->streak = 0;
    } else if (run->peek != UNSEEN && run->peek != 0) {
        run->streak = peek(vector, 0) == run->peek ? run->streak + 1 : 0;
    } else if (run->peek == 0) {
        /* Equal elements prove nothing, and an empty place that has been filled disproves it. */
        run->streak = peek(vector, 0) == 0 ? run->streak : 0;
    }
    run->peek = step == run->step ? peek(vector, step) : UNSEEN;
    run->vector = (uintptr_t)vector->data;
    run->step = step;
}

bool batches_is_member(VectorRun *run, uint64_t matrix) {
    run->streak = matrix == run->matrix ? run->streak : 0;
    run->matrix = matrix;
    return run->streak >= LEAST_STREAK;
}
