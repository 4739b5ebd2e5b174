/* Which of a call's operands are its vectors. One that is not asked for has no lines. */
#ifndef OPSCOPE_SHIM_FASTER_OUTPUTS_OF_H
#define OPSCOPE_SHIM_FASTER_OUTPUTS_OF_H

#include "core/call/call.h"

typedef struct {
    Operand imaginary_parts; /* of a real geev's values */
    Operand vectors[2];      /* on the left and on the right */
} EigenOutputs;

/* Of syev and geev. */
static inline EigenOutputs eigen_outputs_of(const Call *call) {
    EigenOutputs outputs = {0};
    const Operand *next = &call->operands[ROLE_OUT + 1];
    bool is_general = traits_of(call->routine)->spectrum == SPECTRUM_GENERAL;
    if (is_general && !is_complex(call->routine.precision)) {
        outputs.imaginary_parts = *next++;
    }
    for (int side = 0; side <= is_general; side++) {
        if (call->flags.letters[side] == 'V') {
            outputs.vectors[side] = *next++;
        }
    }
    return outputs;
}

typedef struct {
    char jobs[2];
    Operand vectors[2]; /* U and VT */
} SingularOutputs;

/* Of gesvd and gesdd. Those that overwrite the matrix come last. */
static inline SingularOutputs singular_outputs_of(const Call *call) {
    const char *letters = call->flags.letters;
    SingularOutputs outputs = {.jobs = {letters[0], letters[letters[1] != 0]}};
    if (!letters[1] && letters[0] == 'O') {
        outputs.jobs[call->shape.m >= call->shape.k] = 'S';
    }
    const Operand *next = &call->operands[ROLE_OUT + 1];
    for (int overwrites = 0; overwrites <= 1; overwrites++) {
        for (int side = 0; side < 2; side++) {
            if (outputs.jobs[side] != 'N' && (outputs.jobs[side] == 'O') == overwrites) {
                outputs.vectors[side] = *next++;
            }
        }
    }
    return outputs;
}

#endif
