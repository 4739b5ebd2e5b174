/* Reads slots by a routine's signature. Nothing after this knows about spellings. */
#include "shim/blas/routines.h"

typedef struct {
    const uintptr_t *word;
    const double *real;
    bool fortran;
    bool wide;
    bool met_null; /* BLAS may reject an earlier argument, and never follow this one */
} Cursor;

static inline const void *take_pointer(Cursor *cursor) {
    return slot_pointer(*cursor->word++);
}

static inline const void *take_reference(Cursor *cursor) {
    static const uint64_t zeros[2];
    const void *reference = take_pointer(cursor);
    cursor->met_null |= !reference;
    return reference ? reference : zeros;
}

static inline int64_t take_integer(Cursor *cursor) {
    const void *address = cursor->fortran ? take_reference(cursor) : cursor->word++;
    if (cursor->wide) {
        int64_t wide;
        memcpy(&wide, address, sizeof wide);
        return wide;
    }
    int32_t narrow;
    memcpy(&narrow, address, sizeof narrow);
    return narrow;
}

/* CBLAS numbers each flag's values from a base, in the order of `letters`. */
static inline char take_flag(Cursor *cursor, uint32_t base, const char *letters) {
    if (cursor->fortran) {
        char letter = *(const char *)take_reference(cursor);
        return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    }
    uint32_t index = (uint32_t)*cursor->word++ - base;
    return (char)(index < strlen(letters) ? letters[index] : '?');
}

static inline uint64_t load_bits(const void *address, size_t size) {
    uint64_t bits = 0;
    if (size == sizeof(float)) {
        memcpy(&bits, address, sizeof(float));
    } else {
        memcpy(&bits, address, sizeof(double));
    }
    return bits;
}

static inline void take_scalar(Cursor *cursor, size_t size, bool complex, uint64_t bits[2]) {
    const char *address =
        cursor->fortran || complex ? take_reference(cursor) : (const void *)cursor->real++;
    bits[0] = load_bits(address, size);
    bits[1] = complex ? load_bits(address + size, size) : 0;
}

static inline void take_argument(Cursor *cursor, char letter, Precision precision, Flags *flags,
                                 Arguments *in) {
    enum { TRANSPOSE = 111, UPLO = 121, DIAG = 131, SIDE = 141 };
    uint64_t beta[2];
    switch (letter) {
    case 's':
        flags->side = take_flag(cursor, SIDE, "LR");
        break;
    case 'u':
        flags->uplo = take_flag(cursor, UPLO, "UL");
        break;
    case 't':
        flags->trans_a = take_flag(cursor, TRANSPOSE, "NTCR");
        break;
    case 'T':
        flags->trans_b = take_flag(cursor, TRANSPOSE, "NTCR");
        break;
    case 'd':
        flags->diag = take_flag(cursor, DIAG, "NU");
        break;
    case 'm':
        in->m = take_integer(cursor);
        break;
    case 'n':
        in->n = take_integer(cursor);
        break;
    case 'k':
        in->k = take_integer(cursor);
        break;
    case 'A':
        in->a = take_pointer(cursor);
        in->lda = take_integer(cursor);
        break;
    case 'B':
        in->b = take_pointer(cursor);
        in->ldb = take_integer(cursor);
        break;
    case 'C':
        in->c = take_pointer(cursor);
        in->ldc = take_integer(cursor);
        break;
    case 'a':
    case 'r':
        take_scalar(cursor, scalar_size(precision), letter == 'a' && is_complex(precision),
                    in->alpha);
        break;
    default:
        take_scalar(cursor, scalar_size(precision), letter == 'b' && is_complex(precision), beta);
        in->beta_is_zero = scalar_is_zero(beta[0], precision) && scalar_is_zero(beta[1], precision);
        break;
    }
}

/* Inlined for each routine, where the loop over the signature unrolls into straight code. */
static inline bool describe(Routine routine, Span signature, Cursor cursor, Dialect dialect,
                            Call *call) {
    enum { LAYOUT = 101 };
    /* Clearing the whole struct costs more than all the rest; a routine reads only its own. */
    Arguments in;
    in.routine = routine;
    in.allows_conjugate_only = dialect.allows_conjugate_only;
    in.beta_is_zero = false;
    Flags flags = {.layout = 'C'};
    if (!cursor.fortran) {
        flags.layout = take_flag(&cursor, LAYOUT, "RC");
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < signature.length; i++) {
        take_argument(&cursor, signature.data[i], routine.precision, &flags, &in);
    }
    if (cursor.met_null) {
        flags.layout = '?';
    }
    in.flags = flags;
    return call_describe(&in, call);
}

__attribute__((flatten)) bool describe_slots(const Spelling *spelling, Dialect dialect,
                                             const Slots *slots, Call *call) {
    Cursor cursor = {.word = slots->words,
                     .real = slots->reals,
                     .fortran = spelling->convention == CONVENTION_FORTRAN,
                     .wide = dialect.wide_integers};
#define DESCRIBE(name, family, precision, signature)                                               \
    case (family)*PRECISION_COUNT + (precision):                                                   \
        return describe((Routine){family, precision}, (Span){signature, sizeof(signature) - 1},    \
                        cursor, dialect, call);
    switch (routine_number(spelling->routine)) {
        ROUTINES(DESCRIBE)
    default:
        __builtin_unreachable();
    }
}
