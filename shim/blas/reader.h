/* Taking one argument after another, by a spelling's convention. All is inline, so that a row of
 * the routine table becomes straight code. */
#ifndef OPSCOPE_SHIM_BLAS_READER_H
#define OPSCOPE_SHIM_BLAS_READER_H

#include "core/call/call.h"
#include "core/call/region.h"
#include "shim/blas/arguments.h"
#include "shim/blas/dialect.h"

typedef struct {
    const uintptr_t *word; /* the next */
    const double *real;
    Convention convention;
    Precision precision;
    Dialect dialect;
    Call *call; /* gets the flags, as they are taken */
    size_t flag_count;
    bool is_invalid;
} Reader;

static inline const void *take_pointer(Reader *reader) {
    return (const void *)*reader->word++;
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
    return load_integer(by_reference ? take_reference(reader) : reader->word++, reader->dialect);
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
                              : (const void *)reader->real++;
    return (Scalar){{load_bits(address, size), complex ? load_bits(address + size, size) : 0}};
}

/* CBLAS numbers each flag's values from a base, in the order of their letters. */
enum {
    CBLAS_LAYOUT = 101,
    CBLAS_TRANS = 111,
    CBLAS_UPLO = 121,
    CBLAS_DIAG = 131,
    CBLAS_SIDE = 141
};

static inline char take_numbered(Reader *reader, uint32_t base, const char *letters) {
    uint32_t index = (uint32_t)*reader->word++ - base;
    return (char)(index < strlen(letters) ? letters[index] : '?');
}

static inline char take_letter(Reader *reader, uint32_t cblas_base, const char *letters) {
    if (reader->convention == CONVENTION_CBLAS) {
        return take_numbered(reader, cblas_base, letters);
    }
    char letter = *(const char *)take_reference(reader);
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

static inline bool is_among(char letter, const char *letters) {
    bool found = false;
#pragma GCC unroll 4
    for (size_t i = 0; i < strlen(letters); i++) {
        found |= letter == letters[i];
    }
    return found;
}

static inline char keep_flag(Reader *reader, char letter, const char *allowed) {
    reader->is_invalid |= !is_among(letter, allowed);
    return reader->call->flags.letters[reader->flag_count++] = letter;
}

static inline char take_flag(Reader *reader, uint32_t cblas_base, const char *letters) {
    return keep_flag(reader, take_letter(reader, cblas_base, letters), letters);
}

/* Drops conjugation where it has no effect. */
static inline char take_transposition(Reader *reader, const char *allowed) {
    char letter = take_letter(reader, CBLAS_TRANS, "NTCR");
    reader->is_invalid |=
        letter == 'R' && !(reader->dialect.allows_conjugate_only && is_among('R', allowed));
    if (!is_complex(reader->precision) && is_among(letter, "CR")) {
        letter = letter == 'C' ? 'T' : 'N';
    }
    return keep_flag(reader, letter, allowed);
}

/* Starts the call, and takes the layout where the convention has one. */
static inline Reader reader_start(Spelling spelling, Dialect dialect, const Arguments *arguments,
                                  Call *call) {
    Reader reader = {.word = arguments->words,
                     .real = arguments->reals,
                     .convention = spelling.convention,
                     .precision = spelling.precision,
                     .dialect = dialect,
                     .call = call};
    /* Clearing the whole struct would cost more than all the rest. */
    call->routine = spelling_routine(spelling);
    call->flags = (Flags){.layout = 'C'};
    call->beta = (Scalar){{0}};
    call->operand_count = 0;
    if (reader.convention != CONVENTION_FORTRAN) {
        call->flags.layout = take_numbered(&reader, CBLAS_LAYOUT, "RC");
        reader.is_invalid = call->flags.layout == '?';
    }
    return reader;
}

#endif
