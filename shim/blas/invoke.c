#include "shim/blas/invoke.h"

#include "shim/host/modules.h"

enum { MOST_WORDS = 32 };

typedef struct {
    Spelling spelling;
    size_t word_count, real_count;
    uintptr_t words[MOST_WORDS];
    double reals[MOST_REALS];
    uint64_t referents[MOST_WORDS][2]; /* what the words point to */
} PackedCall;

/* Integers have 64 bits, of which a library that takes 32 reads the right half. */
static void add_word(PackedCall *packed, uint64_t word, bool by_reference) {
    uint64_t *referent = packed->referents[packed->word_count];
    referent[0] = word;
    packed->words[packed->word_count++] = by_reference ? (uintptr_t)referent : word;
}

static void add_complex(PackedCall *packed, Scalar scalar) {
    char *parts = (char *)packed->referents[packed->word_count];
    size_t size = scalar_size(packed->spelling.precision);
    add_word(packed, scalar.bits[0], true);
    memcpy(parts + size, &scalar.bits[1], size);
}

static uint64_t cblas_number(Parameter flag, char letter) {
    return CBLAS_FLAGS[flag].first +
           (uint64_t)(strchr(CBLAS_FLAGS[flag].letters, letter) - CBLAS_FLAGS[flag].letters);
}

static void add_value(PackedCall *packed, Parameter parameter, const Value *value) {
    bool is_fortran = packed->spelling.convention == CONVENTION_FORTRAN;
    if (parameter <= PARAMETER_LETTER) {
        bool is_numbered = packed->spelling.convention == CONVENTION_CBLAS;
        add_word(packed,
                 is_numbered ? cblas_number(parameter, value->letter) : (uint8_t)value->letter,
                 is_fortran);
    } else if (parameter == PARAMETER_SIZE || parameter == PARAMETER_INTEGER) {
        add_word(packed, (uint64_t)value->integer, is_fortran);
    } else if (parameter == PARAMETER_ARRAY) {
        add_word(packed, (uintptr_t)value->array, false);
    } else if (parameter == PARAMETER_COMPLEX) {
        add_complex(packed, value->scalar);
    } else if (parameter == PARAMETER_REAL && is_fortran) {
        add_word(packed, value->scalar.bits[0], true);
    } else if (parameter == PARAMETER_REAL) {
        memcpy(&packed->reals[packed->real_count++], value->scalar.bits, sizeof(double));
    }
}

#define EIGHT_WORDS                                                                                \
    uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t
#define EIGHT_OF(w) (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5], (w)[6], (w)[7]

/* Words and reals travel apart, and a function ignores those that it does not declare. */
static int32_t call_with(const void *function, const PackedCall *packed) {
    int32_t (*any)(EIGHT_WORDS, EIGHT_WORDS, EIGHT_WORDS, EIGHT_WORDS, double, double, double,
                   double);
    bind_function(&any, function);
    const uintptr_t *words = packed->words;
    return any(EIGHT_OF(words), EIGHT_OF(words + 8), EIGHT_OF(words + 16), EIGHT_OF(words + 24),
               packed->reals[0], packed->reals[1], packed->reals[2], packed->reals[3]);
}

int32_t invoke(Callable callable, bool by_rows, const Value *values) {
    PackedCall packed = {.spelling = callable.spelling};
    bool is_fortran = callable.spelling.convention == CONVENTION_FORTRAN;
    if (!is_fortran) {
        add_word(&packed, cblas_number(PARAMETER_LAYOUT, by_rows ? 'R' : 'C'), false);
    }
    Signature signature = signature_of(callable.spelling);
    for (size_t i = 0; i < signature.count; i++) {
        add_value(&packed, signature.parameters[i], &values[i]);
    }
    int64_t info = 0;
    if (signature.has_info && is_fortran) {
        add_word(&packed, (uintptr_t)&info, false);
    }
    for (size_t i = 0; i < signature.words.hidden; i++) {
        add_word(&packed, 1, false);
    }
    int32_t returned = call_with(callable.function, &packed);
    return returns_info(callable.spelling) ? returned : (int32_t)info;
}

/* The size is the last integer that follows that array, since an unused one may be the same. */
void invoke_as_query(Callable callable, const Arguments *arguments, const void *work) {
    PackedCall packed = {.spelling = callable.spelling};
    Signature signature = signature_of(callable.spelling);
    WordCount words = signature.words;
    size_t size_at = 0;
    for (size_t i = 0; i < (size_t)words.declared + words.hidden; i++) {
        packed.words[i] = i < words.declared ? *argument_word(arguments, i) : 1;
    }
    for (size_t i = 0, word = 0; i < signature.count; i++) {
        bool is_size = signature.parameters[i] == PARAMETER_INTEGER;
        size_at = is_size && packed.words[word - 1] == (uintptr_t)work ? word : size_at;
        word += signature.parameters[i] != PARAMETER_ABSENT;
    }
    const int64_t query = -1;
    packed.words[size_at] = (uintptr_t)&query;
    call_with(callable.function, &packed);
}
