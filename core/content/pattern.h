/* Matrices that a less general routine would do for. Every element is checked, up to the first that
 * rules all patterns out, so a dense general matrix costs next to nothing. */
#ifndef OPSCOPE_CORE_CONTENT_PATTERN_H
#define OPSCOPE_CORE_CONTENT_PATTERN_H

#include "core/call/operand.h"

typedef enum {
    PATTERN_UNCHECKED,
    PATTERN_GENERAL,
    PATTERN_DIAGONAL,
    PATTERN_BANDED, /* its extent is the number of diagonals on the wider side of the main one */
    PATTERN_BLOCKS, /* along the diagonal; its extent is the side of the largest */
    PATTERN_TRIANGULAR,
    PATTERN_SPARSE, /* its extent is the number of non-zeros */
    PATTERN_COUNT
} PatternKind;

typedef struct {
    PatternKind kind;
    uint64_t extent;
} Pattern;

/* Of a square matrix, whole or stored as a symmetric triangle: the first pattern that fits. */
Pattern pattern_of_square(const Operand *matrix);

typedef enum {
    SYMMETRY_NONE,
    SYMMETRY_PLAIN,    /* Hermitian, for complex numbers */
    SYMMETRY_POSITIVE, /* with a positive diagonal, as a definite matrix has */
    SYMMETRY_COUNT
} Symmetry;

/* Of a square matrix. None for one that is stored as a triangle, which its routine knows of. */
Symmetry symmetry_of(const Operand *matrix);

/* Of a whole factor: sparse if no more than one element in 16 is non-zero, and else general. */
Pattern pattern_of_factor(const Operand *factor);

#endif
