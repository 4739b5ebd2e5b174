#include "core/content/sketch_grid.h"

#include "core/base/mix.h"

Axis axis_spread(uint64_t *places, uint64_t total, size_t wanted, size_t strip) {
    if (wanted >= total) {
        for (uint64_t i = 0; i < total; i++) {
            places[i] = i;
        }
        return (Axis){places, total};
    }
    strip = strip < wanted ? strip : wanted;
    size_t strips = wanted / strip;
    size_t count = 0;
    for (uint64_t r = 0, start = 0; r < strips; r++) {
        uint64_t end = (r + 1) * total / strips;
        /* Even steps would fall into step with heads, blocks and interleaved channels. */
        uint64_t first = start + (((mix(0, r) >> 48) * (end - start - strip + 1)) >> 16);
        for (size_t i = 0; i < strip; i++) {
            places[count++] = first + i;
        }
        start = end;
    }
    return (Axis){places, count};
}

static inline double widen(const char *address, size_t size) {
    float narrow;
    double wide;
    memcpy(size == sizeof narrow ? (void *)&narrow : (void *)&wide, address, size);
    return size == sizeof narrow ? narrow : wide;
}

/* Always inlined, so that each precision gets loops that the compiler can vectorise. */
static inline __attribute__((always_inline)) void
read_real(const Operand *operand, Axis rows, Axis columns, double *restrict out, size_t size) {
    if (!operand->by_rows) {
        for (size_t j = 0; j < columns.count; j++) {
            const char *line = operand_line(operand, columns.places[j]);
            for (size_t i = 0; i < rows.count; i++) {
                out[i * columns.count + j] = widen(line + rows.places[i] * size, size);
            }
        }
        return;
    }
    uint64_t first = columns.places[0];
    bool adjacent = columns.places[columns.count - 1] - first == columns.count - 1;
    for (size_t i = 0; i < rows.count; i++, out += columns.count) {
        const char *line = operand_line(operand, rows.places[i]);
        if (adjacent) {
            for (size_t j = 0; j < columns.count; j++) {
                out[j] = widen(line + (first + j) * size, size);
            }
        } else {
            for (size_t j = 0; j < columns.count; j++) {
                out[j] = widen(line + columns.places[j] * size, size);
            }
        }
    }
}

void grid_read(const Operand *operand, Axis rows, Axis columns, double *scalars) {
    if (operand->part == PART_WHOLE && operand->precision == PRECISION_S) {
        read_real(operand, rows, columns, scalars, sizeof(float));
        return;
    }
    if (operand->part == PART_WHOLE && operand->precision == PRECISION_D) {
        read_real(operand, rows, columns, scalars, sizeof(double));
        return;
    }
    for (size_t i = 0; i < rows.count; i++) {
        for (size_t j = 0; j < columns.count; j++) {
            Element element = operand_element(operand, rows.places[i], columns.places[j]);
            *scalars++ = element.real;
            if (is_complex(operand->precision)) {
                *scalars++ = element.imaginary;
            }
        }
    }
}

double scale_to_unit(double magnitude) {
    enum { MANTISSA_BITS = 52, EXPONENT_MASK = 0x7ff, BIAS = 1023 };
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    int64_t exponent = 2 * BIAS - (int64_t)(bits >> MANTISSA_BITS & EXPONENT_MASK);
    bits = (uint64_t)(exponent < 1 ? 1 : exponent) << MANTISSA_BITS;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}
