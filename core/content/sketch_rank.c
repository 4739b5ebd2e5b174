#include "core/content/sketch_rank.h"

#include "core/content/sketch_grid.h"

#include <math.h>
#include <stdlib.h>

enum { LARGEST_SIDE = 32, SMALLEST_SIDE = 16, MOST_ORDER = 2 * LARGEST_SIDE };

static const double TOLERANCE = 1e-4;

/* Zeros in place of more than one scalar in so many would make a rank of their own. */
static const size_t SCALARS_PER_GAP = 8;

/* Scales the scalars to about 1, with zeros for those that are not finite. False for too many. */
static bool normalise(double *scalars, size_t count) {
    double gaps = 0;
    double largest = 0;
#pragma omp simd reduction(+ : gaps) reduction(max : largest)
    for (size_t i = 0; i < count; i++) {
        bool finite = fabs(scalars[i]) < INFINITY;
        scalars[i] = finite ? scalars[i] : 0;
        gaps += finite ? 0.0 : 1.0;
        largest = fabs(scalars[i]) > largest ? fabs(scalars[i]) : largest;
    }
    double scale = scale_to_unit(largest);
    for (size_t i = 0; i < count; i++) {
        scalars[i] *= scale;
    }
    return (size_t)gaps * SCALARS_PER_GAP <= count;
}

/* A complex row and i times it span a real plane, so the real rank comes out doubled. */
static void add_turned_rows(double *rows, size_t scalars) {
    for (size_t i = 0; i < scalars; i += 2) {
        rows[scalars + i] = -rows[i + 1];
        rows[scalars + i + 1] = rows[i];
    }
}

/* Four sums, which do not wait for each other. */
static inline double dot(const double *a, const double *b, size_t count) {
    typedef double Pair __attribute__((vector_size(2 * sizeof(double))));
    Pair low = {0};
    Pair high = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        low += (Pair){a[i], a[i + 1]} * (Pair){b[i], b[i + 1]};
        high += (Pair){a[i + 2], a[i + 3]} * (Pair){b[i + 2], b[i + 3]};
    }
    double sum = (low + high)[0] + (low + high)[1];
    for (; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* Pivoted Cholesky on the rows' Gram matrix, which is pivoted QR on the rows at a third of the
 * cost. Squaring the tolerance leaves doubles eight digits to spare. */
static size_t count_pivots(const double *rows, size_t order, double *factor) {
    double residuals[MOST_ORDER] = {0};
    double least = 0;
    for (size_t i = 0; i < order; i++) {
        residuals[i] = dot(rows + i * order, rows + i * order, order);
        least = residuals[i] > least ? residuals[i] : least;
    }
    least *= TOLERANCE * TOLERANCE;
    for (size_t rank = 0; rank < order; rank++) {
        size_t pivot = 0;
        for (size_t i = 1; i < order; i++) {
            pivot = residuals[i] > residuals[pivot] ? i : pivot;
        }
        if (residuals[pivot] <= least) {
            return rank;
        }
        double inverse = 1 / __builtin_sqrt(residuals[pivot]);
        residuals[pivot] = 0;
        for (size_t i = 0; i < order; i++) {
            if (residuals[i] > least) {
                double part = inverse * (dot(rows + i * order, rows + pivot * order, order) -
                                         dot(factor + i * order, factor + pivot * order, rank));
                factor[i * order + rank] = part;
                residuals[i] -= part * part;
            }
        }
    }
    return order;
}

bool sketch_rank(const Operand *operand, Sketch *sketch) {
    uint64_t side = operand->lines < operand->length ? operand->lines : operand->length;
    side = side < LARGEST_SIDE ? side : LARGEST_SIDE;
    if (side < SMALLEST_SIDE) {
        return true;
    }
    unsigned halves = is_complex(operand->precision);
    size_t order = side << halves;
    double *rows = calloc(2 * order * order, sizeof *rows);
    if (!rows) {
        return false;
    }
    /* A square operand gets the same places both ways, so its diagonal is in the sample. */
    uint64_t places[2][LARGEST_SIDE];
    grid_read(operand, axis_spread(places[0], operand_rows(operand), side, 1),
              axis_spread(places[1], operand_columns(operand), side, 1), rows);
    if (normalise(rows, side * order)) {
        if (halves) {
            add_turned_rows(rows, side * order);
        }
        size_t pivots = count_pivots(rows, order, rows + order * order);
        sketch->stats[STAT_RANK] = (double)((pivots + halves) >> halves);
        sketch->stats[STAT_RANK_SIDE] = (double)side;
    }
    free(rows);
    return true;
}
