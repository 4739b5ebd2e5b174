#include "shim/faster/matrix.h"

#include "core/base/norm.h"
#include "core/call/region.h"

/* A transposed copy goes by squares that stay in the cache. */
enum { TILE = 32 };

Number element_of(Matrix a, int64_t row, int64_t column) {
    const char *element = element_at(a, row, column);
    double imaginary =
        is_complex(a.precision) ? load_scalar(element + scalar_size(a.precision), a.precision) : 0;
    return __builtin_complex(load_scalar(element, a.precision),
                             a.is_conjugated ? -imaginary : imaginary);
}

Scalar scalar_of(double value, Precision precision) {
    Scalar scalar = {{0}};
    float narrow = scalar_size(precision) == sizeof narrow ? (float)value : 0;
    if (scalar_size(precision) == sizeof narrow) {
        memcpy(scalar.bits, &narrow, sizeof narrow);
    } else {
        memcpy(scalar.bits, &value, sizeof value);
    }
    return scalar;
}

Number number_of(Scalar scalar, Precision precision) {
    return __builtin_complex(load_scalar((const char *)&scalar.bits[0], precision),
                             load_scalar((const char *)&scalar.bits[1], precision));
}

void set_element(Matrix a, int64_t row, int64_t column, Number value) {
    size_t size = scalar_size(a.precision);
    char *element = element_at(a, row, column);
    memcpy(element, scalar_of(__real__ value, a.precision).bits, size);
    if (is_complex(a.precision)) {
        memcpy(element + size, scalar_of(__imag__ value, a.precision).bits, size);
    }
}

double matrix_norm(Matrix a) {
    Norm norm = {0};
    for (int64_t column = 0; column < a.columns; column++) {
        for (int64_t row = 0; row < a.rows; row++) {
            Number value = element_of(a, row, column);
            norm_add(&norm, __real__ value);
            norm_add(&norm, __imag__ value);
        }
    }
    return norm_of(norm);
}

static inline __attribute__((always_inline)) void copy_tile(Matrix target, Matrix source,
                                                            int64_t size) {
    for (int64_t column = 0; column < target.columns; column++) {
        char *to = target.data + column * target.column_step * size;
        const char *from = source.data + column * source.column_step * size;
        for (int64_t row = 0; row < target.rows; row++) {
            memcpy(to + row * size, from + row * source.row_step * size, (size_t)size);
        }
    }
}

static void copy_by_tiles(Matrix target, Matrix source) {
    for (int64_t column = 0; column < target.columns; column += TILE) {
        for (int64_t row = 0; row < target.rows; row += TILE) {
            int64_t rows = least(TILE, target.rows - row);
            int64_t columns = least(TILE, target.columns - column);
            Matrix to = submatrix(target, row, column, rows, columns);
            Matrix from = submatrix(source, row, column, rows, columns);
            if (element_size(target.precision) == 4) {
                copy_tile(to, from, 4);
            } else if (element_size(target.precision) == 8) {
                copy_tile(to, from, 8);
            } else {
                copy_tile(to, from, 16);
            }
        }
    }
}

void matrix_copy(Matrix target, Matrix source) {
    if (target.row_step != 1) {
        target = transpose(target);
        source = transpose(source);
    }
    size_t size = element_size(target.precision);
    if (source.row_step == 1 && source.column_step == source.rows &&
        target.column_step == target.rows) {
        target = matrix_at(target.data, target.rows * target.columns, 1, target.precision);
    }
    for (int64_t column = 0; source.row_step == 1 && column < target.columns; column++) {
        memcpy(element_at(target, 0, column), element_at(source, 0, column),
               (size_t)target.rows * size);
    }
    if (source.row_step != 1) {
        copy_by_tiles(target, source);
    }
    bool conjugates = source.is_conjugated && is_complex(target.precision);
    for (int64_t column = 0; conjugates && column < target.columns; column++) {
        unsigned char *sign = (unsigned char *)element_at(target, 0, column) + size - 1;
        for (int64_t row = 0; row < target.rows; row++) {
            sign[(size_t)row * size] ^= 0x80;
        }
    }
}

void matrix_clear(Matrix a) {
    a = a.row_step == 1 ? a : transpose(a);
    for (int64_t column = 0; column < a.columns; column++) {
        memset(element_at(a, 0, column), 0, (size_t)a.rows * element_size(a.precision));
    }
}

/* With the sign as the top bit, and none on a zero. */
static inline uint64_t part_bits(const char *element, size_t size, bool is_negated) {
    uint32_t narrow;
    uint64_t bits;
    if (size == sizeof narrow) {
        memcpy(&narrow, element, sizeof narrow);
        bits = (uint64_t)narrow << 32;
    } else {
        memcpy(&bits, element, sizeof bits);
    }
    return bits << 1 == 0 ? 0 : bits ^ (uint64_t)is_negated << 63;
}

static inline Scalar element_bits(Matrix a, int64_t row, int64_t column) {
    const char *element = element_at(a, row, column);
    size_t size = scalar_size(a.precision);
    return (Scalar){
        {part_bits(element, size, false),
         is_complex(a.precision) ? part_bits(element + size, size, a.is_conjugated) : 0}};
}

bool element_is_zero(Matrix a, int64_t row, int64_t column) {
    Scalar element = element_bits(a, row, column);
    return (element.bits[0] | element.bits[1]) == 0;
}

bool matrices_are_equal(Matrix a, Matrix b) {
    for (int64_t start = 0; start < a.rows; start += TILE) {
        for (int64_t column = 0; column < a.columns; column++) {
            for (int64_t row = start; row < least(a.rows, start + TILE); row++) {
                Scalar first = element_bits(a, row, column);
                Scalar second = element_bits(b, row, column);
                if (first.bits[0] != second.bits[0] || first.bits[1] != second.bits[1]) {
                    return false;
                }
            }
        }
    }
    return true;
}

bool has_ordinary_columns(Matrix a, char uplo) {
    bool is_single = scalar_size(a.precision) == sizeof(float);
    int exponent_shift = is_single ? 56 : 53;
    int64_t most_spread = is_single ? 10 : 20;
    int64_t lowest = INT64_MAX;
    int64_t highest = 0;
    int64_t uncoupled = 0;
    for (int64_t column = 0; column < a.columns; column++) {
        int64_t exponent = 0;
        bool is_coupled = false;
        for (int64_t row = 0; row < a.rows; row++) {
            bool is_mirrored = (uplo == 'U' && row > column) || (uplo == 'L' && row < column);
            Scalar element = element_bits(is_mirrored ? transpose(a) : a, row, column);
            for (size_t part = 0; part < 2; part++) {
                exponent = most(exponent, (int64_t)(element.bits[part] << 1 >> exponent_shift));
                is_coupled |= row != column && element.bits[part] != 0;
            }
        }
        uncoupled += !is_coupled;
        lowest = exponent > 0 ? least(lowest, exponent) : lowest;
        highest = most(highest, exponent);
    }
    return 8 * uncoupled <= a.columns && highest - lowest <= most_spread;
}
