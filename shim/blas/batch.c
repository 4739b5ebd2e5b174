#include "shim/blas/batch.h"

#include "shim/blas/reader.h"

/* After the layout, a batch takes gemm's arguments as arrays, then the number and sizes of its
 * groups. Operands have an element for each member, and the other arrays one for each group. */
typedef enum { FLAGS, SIZES, SCALARS, OPERANDS } ArrayKind;
static const uint8_t ARRAYS[] = {FLAGS, FLAGS,    SIZES, SIZES,   SIZES,    SCALARS, OPERANDS,
                                 SIZES, OPERANDS, SIZES, SCALARS, OPERANDS, SIZES};
enum { GROUP_COUNT_WORD = 1 + sizeof ARRAYS, GROUP_SIZES_WORD };

static int64_t of_this_group(const Batch *batch, uintptr_t array) {
    size_t size = integer_size(batch->dialect);
    return load_integer((const char *)array + (size_t)batch->group * size, batch->dialect);
}

Batch batch_start(Spelling spelling, Dialect dialect, const Arguments *arguments) {
    spelling.convention = CONVENTION_CBLAS;
    Batch batch = {.member_spelling = spelling,
                   .dialect = dialect,
                   .arguments = arguments,
                   .groups = load_integer(argument_word(arguments, GROUP_COUNT_WORD), dialect)};
    batch.is_readable = batch.groups <= 1 || dialect.width != WIDTH_UNKNOWN;
    for (size_t i = 1; i <= GROUP_SIZES_WORD; i++) {
        if (*argument_word(arguments, i) == 0 || !batch.is_readable) {
            batch.groups = 0;
        }
    }
    return batch;
}

static bool describe_member(const Batch *batch, Call *call) {
    Precision precision = batch->member_spelling.precision;
    size_t scalar_offset = (size_t)batch->group * element_size(precision);
    uintptr_t words[1 + sizeof ARRAYS] = {0};
    Arguments member = {.stack = words + REGISTER_WORDS};
    uintptr_t *word = words;
    double *real = member.reals;
    *word++ = *argument_word(batch->arguments, 0);
    for (size_t i = 0; i < sizeof ARRAYS; i++) {
        uintptr_t array = *argument_word(batch->arguments, 1 + i);
        if (ARRAYS[i] == FLAGS) {
            *word++ = ((const uint32_t *)array)[batch->group];
        } else if (ARRAYS[i] == SIZES) {
            *word++ = (uintptr_t)of_this_group(batch, array);
        } else if (ARRAYS[i] == OPERANDS) {
            *word++ = ((const uintptr_t *)array)[batch->done];
        } else if (is_complex(precision)) {
            *word++ = array + scalar_offset;
        } else {
            memcpy(real++, (const char *)array + scalar_offset, element_size(precision));
        }
    }
    memcpy(member.words, words, sizeof member.words);
    return describe_call(batch->member_spelling, batch->dialect, &member, call);
}

bool batch_next(Batch *batch, Call *member) {
    for (; batch->group < batch->groups; batch->group++, batch->done_in_group = 0) {
        if (batch->done_in_group <
            of_this_group(batch, *argument_word(batch->arguments, GROUP_SIZES_WORD))) {
            if (!describe_member(batch, member)) {
                member->flops = 0;
            }
            member->is_beyond_cache = true;
            batch->done_in_group++;
            batch->done++;
            return true;
        }
    }
    return false;
}
