#include "core/sample.h"

#include "core/mix.h"

#include <math.h>

enum { RUN = SAMPLE_VALUES, MOST_RUNS = 16, MOST_SCALARS = RUN * MOST_RUNS, SIGN_STEP = 3 };

/* Run r takes its signs from r * SIGN_STEP on. */
static const double signs[RUN + SIGN_STEP * (MOST_RUNS - 1)] = {
    1,  1,  1, 1,  1,  1,  1, 1,  1,  1, 1,  1,  1,  1,  1,  1, -1, -1, 1,  -1, -1,
    -1, 1,  1, -1, 1,  -1, 1, -1, -1, 1, 1,  -1, -1, -1, -1, 1, -1, 1,  1,  1,  -1,
    -1, -1, 1, -1, -1, 1,  1, -1, 1,  1, -1, -1, -1, 1,  -1, 1, -1, -1, -1,
};

static void widen_run(const char *address, Precision precision, double run[RUN]) {
    if (scalar_size(precision) == sizeof(double)) {
        memcpy(run, address, RUN * sizeof *run);
        return;
    }
    float singles[RUN];
    memcpy(singles, address, sizeof singles);
    for (size_t i = 0; i < RUN; i++) {
        run[i] = singles[i];
    }
}

/* `first` counts scalars line after line, as if the operand were packed and whole. */
static void read_run(const Operand *operand, uint64_t first, double run[RUN]) {
    unsigned halves = is_complex(operand->precision);
    uint64_t line_scalars = operand->length << halves;
    uint64_t line = first / line_scalars;
    uint64_t offset = first % line_scalars;
    uint64_t adjacent_lines = operand_is_packed(operand) ? operand->lines - line : 1;
    if (operand->part == PART_WHOLE && offset + RUN <= adjacent_lines * line_scalars) {
        widen_run(operand_line(operand, line) + offset * scalar_size(operand->precision),
                  operand->precision, run);
        return;
    }
    for (size_t i = 0; i < RUN; i++) {
        run[i] = 0;
        if (line < operand->lines) {
            Element element = operand->by_rows ? operand_element(operand, line, offset >> halves)
                                               : operand_element(operand, offset >> halves, line);
            run[i] = offset & halves ? element.imaginary : element.real;
        }
        if (++offset == line_scalars) {
            offset = 0;
            line++;
        }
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

void sample_take(const Operand *operand, Sample *sample) {
    uint64_t total = (operand->lines * operand->length) << is_complex(operand->precision);
    size_t runs = total < MOST_SCALARS ? (total + RUN - 1) / RUN : MOST_RUNS;
    uint64_t stratum = total < MOST_SCALARS ? RUN : total / MOST_RUNS;
    double scalars[MOST_SCALARS];
    double sums[RUN] = {0};
    double squares[RUN] = {0};
    for (size_t r = 0; r < runs; r++) {
        /* Even steps would land on the same columns in every run. */
        uint64_t jitter = ((mix(0, r) >> 48) * (stratum - RUN + 1)) >> 16;
        double *run = &scalars[r * RUN];
        read_run(operand, r * stratum + jitter, run);
        for (size_t i = 0; i < RUN; i++) {
            sums[i] += signs[r * SIGN_STEP + i] * run[i];
            squares[i] += run[i] * run[i];
        }
    }
    double energy = 0;
    for (size_t i = 0; i < RUN; i++) {
        sample->values[i] = sums[i];
        energy += squares[i];
    }
    bool out_of_range = energy < 1e-280 || energy > 1e280;
    sample->norm = out_of_range ? rescaled_norm(scalars, runs * RUN) : __builtin_sqrt(energy);
}

double sample_distance(const Sample *now, const Sample *before) {
    if (!isfinite(now->norm) || !isfinite(before->norm)) {
        return NAN;
    }
    if (now->norm == 0) {
        return before->norm == 0 ? NAN : 1;
    }
    double scale = 1 / now->norm;
    enum { LANES = 4 };
    double squares[LANES] = {0};
    for (size_t i = 0; i < SAMPLE_VALUES; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            double difference = (now->values[i + lane] - before->values[i + lane]) * scale;
            squares[lane] += difference * difference;
        }
    }
    double distance = __builtin_sqrt((squares[0] + squares[2]) + (squares[1] + squares[3]));
    return distance > 0 && isfinite(distance) ? distance : NAN;
}
