/* Taking one argument after another, by a spelling's convention. All is inline, so that a row of
 * the routine table becomes straight code. */
#ifndef OPSCOPE_SHIM_BLAS_READER_H
#define OPSCOPE_SHIM_BLAS_READER_H

#include "core/call/call.h"
#include "core/call/region.h"
#include "shim/blas/arguments.h"

typedef struct {
    const Arguments *arguments;
    size_t words, reals; /* taken so far */
    Convention convention;
    Precision precision;
    Dialect dialect;
    bool row_major;
    uint64_t flags; /* the bytes of Flags so far, kept out of memory until all are there */
    unsigned flag_count;
    bool is_invalid;
    bool has_returned; /* the call, so its results can be read */
} Reader;

static inline const uintptr_t *take_word(Reader *reader) {
    return argument_word(reader->arguments, reader->words++);
}

static inline const void *take_pointer(Reader *reader) {
    return (const void *)*take_word(reader);
}

/* A library may reject an earlier argument, and never follow this one. */
static inline const void *take_reference(Reader *reader) {
    static const uint64_t zeros[2];
    const void *reference = take_pointer(reader);
    reader->is_invalid |= !reference;
    return reference ? reference : zeros;
}

static inline int64_t load_integer(const void *address, Dialect dialect) {
    if (dialect.width == WIDTH_64) {
        int64_t wide;
        memcpy(&wide, address, sizeof wide);
        return wide;
    }
    int32_t narrow;
    memcpy(&narrow, address, sizeof narrow);
    return narrow;
}

static inline int64_t take_integer(Reader *reader) {
    bool by_reference = reader->convention == CONVENTION_FORTRAN;
    return load_integer(by_reference ? take_reference(reader) : take_word(reader), reader->dialect);
}

static inline Array take_strided(Reader *reader) {
    const void *data = take_pointer(reader);
    return (Array){data, take_integer(reader)};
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

static inline Scalar take_scalar(Reader *reader, bool complex) {
    size_t size = scalar_size(reader->precision);
    const char *address = reader->convention == CONVENTION_FORTRAN || complex
                              ? take_reference(reader)
                              : (const void *)&reader->arguments->reals[reader->reals++];
    return (Scalar){{load_bits(address, size), complex ? load_bits(address + size, size) : 0}};
}

/* One that the routine will not use may be anything, and is not followed. Gives 0 for that. */
static inline int64_t take_integer_if(Reader *reader, bool used) {
    if (used) {
        return take_integer(reader);
    }
    reader->words++;
    return 0;
}

static inline uint64_t take_real_if(Reader *reader, bool used) {
    if (used) {
        return take_scalar(reader, false).bits[0];
    }
    ++*(reader->convention == CONVENTION_FORTRAN ? &reader->words : &reader->reals);
    return 0;
}

static inline Array take_array_if(Reader *reader, bool is_passed) {
    return (Array){is_passed ? take_pointer(reader) : NULL, 1};
}

static inline char take_numbered(Reader *reader, Parameter flag) {
    const char *letters = CBLAS_FLAGS[flag].letters;
    uint32_t index = (uint32_t)*take_word(reader) - CBLAS_FLAGS[flag].first;
    return (char)(index < strlen(letters) ? letters[index] : '?');
}

static inline char take_letter(Reader *reader, Parameter flag) {
    if (reader->convention == CONVENTION_CBLAS) {
        return take_numbered(reader, flag);
    }
    bool by_reference = reader->convention == CONVENTION_FORTRAN;
    char letter = *(const char *)(by_reference ? take_reference(reader) : take_word(reader));
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

/* A set of the letters from 0 to Z, which the compiler works out. */
static inline bool is_among(char letter, const char *letters) {
    uint64_t set = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < strlen(letters); i++) {
        set |= (uint64_t)1 << (letters[i] - '0');
    }
    unsigned place = (unsigned)letter - '0';
    return place < 64 && set >> place & 1;
}

static inline char keep_flag(Reader *reader, char letter, const char *allowed) {
    reader->is_invalid |= !is_among(letter, allowed);
    reader->flags |= (uint64_t)(unsigned char)letter << 8 * reader->flag_count++;
    return letter;
}

static inline char take_flag(Reader *reader, Parameter flag, const char *letters) {
    return keep_flag(reader, take_letter(reader, flag), letters);
}

/* Drops conjugation where it has no effect. */
static inline char take_transposition(Reader *reader, const char *allowed) {
    char letter = take_letter(reader, PARAMETER_TRANS);
    if (__builtin_expect(letter != 'N' && letter != 'T', false)) {
        reader->is_invalid |=
            letter == 'R' && !(reader->dialect.allows_conjugate_only && is_among('R', allowed));
        if (!is_complex(reader->precision) && is_among(letter, "CR")) {
            letter = letter == 'C' ? 'T' : 'N';
        }
    }
    return keep_flag(reader, letter, allowed);
}

static inline Reader reader_of(Spelling spelling, Dialect dialect, const Arguments *arguments) {
    return (Reader){.arguments = arguments,
                    .convention = spelling.convention,
                    .precision = spelling.precision,
                    .dialect = dialect};
}

/* It comes first in every convention but Fortran's. */
static inline void take_layout(Reader *reader) {
    bool has_layout = reader->convention != CONVENTION_FORTRAN;
    char layout = (char)(has_layout ? take_numbered(reader, PARAMETER_LAYOUT) : 'C');
    reader->row_major = keep_flag(reader, layout, "RC") == 'R';
}

#endif
