#include "shim/blas/known_arguments.h"

static const char *locate(KnownScalar *scalar, const void *argument, bool by_reference) {
    *scalar = (KnownScalar){by_reference ? argument : &scalar->address, argument, 0, 0};
    return *scalar->reference;
}

static void learn_size(KnownScalar *size, const void *argument, bool by_reference) {
    size->bits = bits_at(locate(size, argument, by_reference));
}

/* False for one so small that it looks like zero. */
static bool learn_alpha(KnownScalar *alpha, const void *argument, bool by_reference,
                        const Call *call) {
    const char *value = locate(alpha, argument, by_reference);
    uint32_t size = (uint32_t)scalar_size(call->routine.precision);
    bool is_imaginary = scalar_is_zero((Scalar){{call->alpha.bits[0]}}, call->routine.precision);
    alpha->offset = (size << is_imaginary) - (uint32_t)sizeof alpha->bits;
    alpha->bits = bits_at(value + alpha->offset);
    return alpha->bits << 1 != 0;
}

static bool learn_flag(KnownArguments *known, const void *argument, bool by_reference) {
    if (known->flag_count == MOST_KNOWN_FLAGS) {
        return false;
    }
    KnownScalar *flag = &known->flags[known->flag_count++];
    flag->bits = (uint8_t)*locate(flag, argument, by_reference);
    return true;
}

static bool learn_array(KnownArguments *known, const char *const *argument, const Call *call) {
    for (Role role = 0; role < FACTOR_COUNT; role++) {
        const Operand *factor = &call->operands[role];
        if (factor->lines > 0 && factor->data == *argument) {
            if (known->factors[role] || factor->stride < 0) {
                return false;
            }
            known->factors[role] = argument;
        }
    }
    return true;
}

static bool sways_flops(Parameter flag, Routine routine) {
    return flag == PARAMETER_SIDE || !is_product(routine);
}

bool learn_arguments(Spelling spelling, const Arguments *arguments, const Call *call,
                     KnownArguments *known) {
    Signature signature = signature_of(spelling);
    /* LAPACKE's high level and the iterations refuse a matrix for a NaN in it. */
    if (signature.has_options || spelling.convention == CONVENTION_LAPACKE ||
        traits_of(call->routine)->iterates || call->settled_count > 0) {
        return false;
    }
    *known = (KnownArguments){0};
    bool is_fortran = spelling.convention == CONVENTION_FORTRAN;
    bool has_alpha = false;
    bool is_known = true;
    size_t numbers = 0;
    for (size_t i = 0, words = !is_fortran, reals = 0; i < signature.count && is_known; i++) {
        Parameter parameter = signature.parameters[i];
        if (parameter == PARAMETER_ABSENT) {
            continue;
        }
        const void *argument = parameter == PARAMETER_REAL && !is_fortran
                                   ? (const void *)&arguments->reals[reals++]
                                   : argument_word(arguments, words++);
        if (parameter <= PARAMETER_LETTER && sways_flops(parameter, call->routine)) {
            is_known = learn_flag(known, argument, is_fortran);
        } else if (parameter == PARAMETER_SIZE) {
            learn_size(&known->numbers[numbers++], argument, is_fortran);
        } else if ((parameter == PARAMETER_REAL || parameter == PARAMETER_COMPLEX) && !has_alpha) {
            has_alpha = true;
            is_known = learn_alpha(&known->numbers[numbers++], argument,
                                   is_fortran || parameter == PARAMETER_COMPLEX, call);
        } else if (parameter == PARAMETER_ARRAY) {
            is_known = learn_array(known, argument, call);
        }
    }
    while (numbers < KNOWN_NUMBERS) {
        known->numbers[numbers++] = known->numbers[0];
    }
    if (call->operands[ROLE_RHS].lines == 0) {
        known->factors[ROLE_RHS] = known->factors[ROLE_LHS];
    }
    return is_known && known->factors[ROLE_LHS] && known->factors[ROLE_RHS];
}
