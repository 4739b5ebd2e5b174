#include "shim/blas/batch.h"

/* A batch takes gemm's arguments as arrays, then the number and sizes of its groups. Operands have
 * an element for each member, and the other arrays one for each group. */
enum { GROUP_COUNT_SLOT = 14, GROUP_SIZES_SLOT = 15 };

static int64_t integer_at(const void *array, int64_t index, size_t size) {
    return size == sizeof(int32_t) ? ((const int32_t *)array)[index]
                                   : ((const int64_t *)array)[index];
}

Batch batch_start(const Spelling *spelling, Dialect dialect, const Slots *slots) {
    uintptr_t groups = slots->words[GROUP_COUNT_SLOT];
    Batch batch = {.spelling = spelling,
                   .slots = slots,
                   .integer_size = dialect.wide_integers ? sizeof(int64_t) : sizeof(int32_t),
                   .groups = dialect.wide_integers ? (int64_t)groups : (int32_t)groups};
    for (size_t i = 1; i < WORD_SLOTS; i++) {
        if (slots->words[i] == 0) {
            batch.groups = 0;
        }
    }
    return batch;
}

static void fill_member(const Batch *batch, Slots *member) {
    Precision precision = batch->spelling->routine.precision;
    const uintptr_t *in = batch->slots->words;
    uintptr_t *word = member->words;
    double *real = member->reals;
    *member = (Slots){{0}, {0}};
    *word++ = *in++;
    for (const char *letter = batch->spelling->signature; *letter; letter++) {
        const char *array = slot_pointer(*in++);
        if (strchr("ab", *letter)) {
            const char *scalar = array + (size_t)batch->group * element_size(precision);
            if (is_complex(precision)) {
                *word++ = (uintptr_t)scalar;
            } else {
                memcpy(real++, scalar, element_size(precision));
            }
            continue;
        }
        if (strchr("ABC", *letter)) {
            *word++ = (uintptr_t)((const void *const *)array)[batch->done];
            array = slot_pointer(*in++);
        }
        size_t size = strchr("tT", *letter) ? sizeof(int32_t) : batch->integer_size;
        *word++ = (uintptr_t)integer_at(array, batch->group, size);
    }
}

bool batch_next(Batch *batch, Slots *member) {
    const void *sizes = slot_pointer(batch->slots->words[GROUP_SIZES_SLOT]);
    for (; batch->group < batch->groups; batch->group++, batch->done_in_group = 0) {
        if (batch->done_in_group < integer_at(sizes, batch->group, batch->integer_size)) {
            fill_member(batch, member);
            batch->done_in_group++;
            batch->done++;
            return true;
        }
    }
    return false;
}
