#include "shim/blas/timed_arguments.h"

#include "shim/host/modules.h"

enum { IN_FORTRAN, IN_C, WITH_WORK, FORM_COUNT, MOST_LETTERS = 40 };

static const char LETTERS[][FORM_COUNT][MOST_LETTERS + 1] = {
#define TIMED(stem, precisions, traits, ...) {__VA_ARGS__},
#include "core/call/timed.inc"
#undef TIMED
};

static uint8_t word_at(const char *letters, const char *found) {
    return found ? (uint8_t)(found - letters) : NO_WORD;
}

WordCount timed_words(Spelling spelling) {
    bool is_fortran = spelling.convention == CONVENTION_FORTRAN;
    size_t form = spelling.convention == CONVENTION_LAPACKE_WORK ? WITH_WORK : !is_fortran;
    const char *letters = LETTERS[spelling.family - FAMILY_COUNT][form];
    bool is_level_1 = traits_of(spelling_routine(spelling))->level == 1;
    WordCount words = {
        .size_count = MOST_SIZES,
        .sizes = {word_at(letters, strchr(letters, is_level_1 ? 'n' : 'm')),
                  word_at(letters, strchr(letters, is_level_1 ? 'i' : 'n')),
                  word_at(letters, is_level_1 ? strrchr(letters, 'i') : strchr(letters, 'w'))}};
    for (; letters[words.declared]; words.declared++) {
        words.hidden += is_fortran && letters[words.declared] == 'f';
    }
    return words;
}

WordCount complex_dot_words(WordCount words, const void *function) {
    int64_t length_or_result[2] = {-1, -1};
    const int64_t zero[2] = {0};
    void (*dot)(void *, const void *, const void *, const void *, const void *, const void *);
    bind_function(&dot, function);
    dot(length_or_result, zero, zero, zero, zero, zero);
    bool result_comes_first = length_or_result[0] != -1;
    words.declared += result_comes_first;
    for (size_t i = 0; i < MOST_SIZES; i++) {
        words.sizes[i] += result_comes_first;
    }
    return words;
}

/* The low half, which is right for either width of integer below 2^31. */
static int64_t integer_at(const Arguments *arguments, uint8_t index, bool by_reference) {
    uintptr_t word = *argument_word(arguments, index);
    return by_reference && word ? *(const int32_t *)word : (int32_t)word;
}

static bool read_vectors(Routine routine, WordCount words, const Arguments *arguments,
                         bool by_reference, TimedSizes *sizes) {
    int64_t length = integer_at(arguments, words.sizes[0], by_reference);
    if (length < LONG_STRIDED_VECTOR) {
        return false;
    }
    bool is_strided = false;
    for (size_t i = 0; i < 2; i++) {
        int64_t increment = integer_at(arguments, words.sizes[1 + i], by_reference);
        sizes->vectors[i] = (const char *)*argument_word(arguments, words.sizes[1 + i] - 1U);
        sizes->strides[i] = increment * (int64_t)element_size(routine.precision);
        is_strided |= increment != 1;
    }
    sizes->shape = (Shape){(uint64_t)length, 1, 0};
    /* numpy copies each matrix for LAPACK by strides, a line at a time. */
    bool is_copy = traits_of(routine)->operation == OPERATION_COPY && sizes->strides[0] != 0;
    return (is_strided && !is_copy) || length >= LONG_VECTOR;
}

bool read_timed_sizes(Spelling spelling, WordCount words, const Arguments *arguments,
                      TimedSizes *sizes) {
    bool by_reference = spelling.convention == CONVENTION_FORTRAN;
    if (traits_of(spelling_routine(spelling))->level == 1) {
        return read_vectors(spelling_routine(spelling), words, arguments, by_reference, sizes);
    }
    const uint8_t *at = words.sizes;
    int64_t rows = integer_at(arguments, at[at[0] == NO_WORD], by_reference);
    int64_t columns = integer_at(arguments, at[at[1] != NO_WORD], by_reference);
    sizes->shape = (Shape){(uint64_t)rows, (uint64_t)columns, 0};
    return rows > 0 && columns > 0 &&
           (at[2] == NO_WORD || integer_at(arguments, at[2], by_reference) >= 0);
}
