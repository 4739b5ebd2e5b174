#include "core/content/sample.h"

#include "core/base/mix.h"

#include <math.h>

enum { STRIP = SAMPLE_VALUES, MOST_STRIPS = 16, MOST_SCALARS = STRIP * MOST_STRIPS, SIGN_STEP = 3 };

enum { LANES = 2 };

/* Strip r takes its signs from r * SIGN_STEP on. */
static const double signs[STRIP + SIGN_STEP * (MOST_STRIPS - 1)] = {
    1,  1,  1, 1,  1,  1,  1, 1,  1,  1, 1,  1,  1,  1,  1,  1, -1, -1, 1,  -1, -1,
    -1, 1,  1, -1, 1,  -1, 1, -1, -1, 1, 1,  -1, -1, -1, -1, 1, -1, 1,  1,  1,  -1,
    -1, -1, 1, -1, -1, 1,  1, -1, 1,  1, -1, -1, -1, 1,  -1, 1, -1, -1, -1,
};

static inline void widen(const char *address, Precision precision, size_t count, double *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = load_scalar(address + i * scalar_size(precision), precision);
    }
}

/* A place among an operand's scalars, line after line. */
typedef struct {
    uint64_t line, offset;
} Place;

static void read_across_lines(const Operand *operand, Place at, double strip[STRIP]) {
    Precision precision = operand->precision;
    uint64_t line_scalars = operand->length << is_complex(precision);
    const char *line = operand_line(operand, at.line);
    if (at.offset + STRIP <= line_scalars) {
        widen(line + at.offset * scalar_size(precision), precision, STRIP, strip);
        return;
    }
    for (size_t i = 0; i < STRIP; i++) {
        strip[i] = line ? load_scalar(line + at.offset * scalar_size(precision), precision) : 0;
        if (++at.offset == line_scalars) {
            at = (Place){at.line + 1, 0};
            line = at.line < operand->lines ? operand_line(operand, at.line) : NULL;
        }
    }
}

static inline __attribute__((always_inline)) void
read_from_triangle(const Operand *operand, Place at, Precision precision, double *restrict strip) {
    unsigned halves = is_complex(precision);
    bool is_mirrored = operand->fill >= FILL_SYMMETRIC;
    for (size_t i = 0; i < STRIP; i++) {
        uint64_t index = at.offset >> halves;
        uint64_t half = at.offset & halves;
        bool is_stored = (index < at.line) == (operand->part == PART_UP_TO_DIAGONAL);
        strip[i] = 0;
        if (at.line < operand->lines && (halves || index == at.line)) {
            Element element = operand->by_rows ? operand_element(operand, at.line, index)
                                               : operand_element(operand, index, at.line);
            strip[i] = half ? element.imaginary : element.real;
        } else if (at.line < operand->lines && (is_stored || is_mirrored)) {
            int64_t place = is_stored ? (int64_t)at.line * operand->stride + (int64_t)index
                                      : (int64_t)index * operand->stride + (int64_t)at.line;
            strip[i] =
                load_scalar(operand->data + place * (int64_t)scalar_size(precision), precision);
        }
        if (++at.offset == operand->length << halves) {
            at = (Place){at.line + 1, 0};
        }
    }
}

/* `first` counts scalars as if the operand were packed and whole. */
static void read_strip(const Operand *operand, uint64_t first, double strip[STRIP]) {
    uint64_t line_scalars = operand->length << is_complex(operand->precision);
    if (operand_is_packed(operand) && first + STRIP <= operand->lines * line_scalars) {
        widen(operand->data + first * scalar_size(operand->precision), operand->precision, STRIP,
              strip);
        return;
    }
    Place at = {first / line_scalars, first % line_scalars};
    if (operand->part == PART_WHOLE) {
        read_across_lines(operand, at, strip);
    } else if (operand->precision == PRECISION_D) {
        /* As a constant, the usual precision leaves few branches. */
        read_from_triangle(operand, at, PRECISION_D, strip);
    } else {
        read_from_triangle(operand, at, operand->precision, strip);
    }
}

/* For doubles whose squares overflow or vanish. */
static double rescaled_norm(const double *scalars, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fabs(scalars[i]) > largest ? fabs(scalars[i]) : largest;
    }
    if (largest == 0) {
        return 0;
    }
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (scalars[i] / largest) * (scalars[i] / largest);
    }
    return largest * __builtin_sqrt(squares);
}

/* Adds up LANES places of every strip, and returns their sum of squares. */
static double add_strips(const double *scalars, const double *strip_signs, size_t strips,
                         double *out) {
    typedef double Lanes __attribute__((vector_size(LANES * sizeof(double))));
    Lanes sums = {0};
    Lanes squares = {0};
    for (size_t r = 0; r < strips; r++) {
        Lanes values;
        Lanes factors;
        memcpy(&values, scalars + r * STRIP, sizeof values);
        memcpy(&factors, strip_signs + r * SIGN_STEP, sizeof factors);
        sums += factors * values;
        squares += values * values;
    }
    memcpy(out, &sums, sizeof sums);
    return squares[0] + squares[1];
}

void sample_take(const Operand *operand, Sample *sample) {
    uint64_t total = (operand->lines * operand->length) << is_complex(operand->precision);
    size_t strips = total < MOST_SCALARS ? (total + STRIP - 1) / STRIP : MOST_STRIPS;
    uint64_t stratum = total < MOST_SCALARS ? STRIP : total / MOST_STRIPS;
    double scalars[MOST_SCALARS];
    for (size_t r = 0; r < strips; r++) {
        /* Even steps would land on the same columns in every strip. */
        uint64_t jitter = ((mix(0, r) >> 48) * (stratum - STRIP + 1)) >> 16;
        read_strip(operand, r * stratum + jitter, &scalars[r * STRIP]);
    }
    double energy = 0;
    for (size_t first = 0; first < STRIP; first += LANES) {
        energy += add_strips(scalars + first, signs + first, strips, sample->values + first);
    }
    bool out_of_range = energy < 1e-280 || energy > 1e280;
    sample->norm = out_of_range ? rescaled_norm(scalars, strips * STRIP) : __builtin_sqrt(energy);
}

double sample_distance(const Sample *now, const Sample *before) {
    if (!isfinite(now->norm) || !isfinite(before->norm)) {
        return NAN;
    }
    if (now->norm == 0) {
        return before->norm == 0 ? NAN : 1;
    }
    double scale = 1 / now->norm;
    enum { CHAINS = 4 };
    double squares[CHAINS] = {0};
    for (size_t i = 0; i < SAMPLE_VALUES; i += CHAINS) {
        for (size_t chain = 0; chain < CHAINS; chain++) {
            double difference = (now->values[i + chain] - before->values[i + chain]) * scale;
            squares[chain] += difference * difference;
        }
    }
    double distance = __builtin_sqrt((squares[0] + squares[2]) + (squares[1] + squares[3]));
    return distance > 0 && isfinite(distance) ? distance : NAN;
}
