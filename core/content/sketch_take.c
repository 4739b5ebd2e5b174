/* Two passes over a grid of the operand, a block of rows at a time: the first finds the range and
 * mean that the second needs. */
#include "core/base/mix.h"
#include "core/content/sketch_grid.h"
#include "core/content/sketch_rank.h"

#include <math.h>
#include <stdlib.h>

enum {
    LARGEST_UNSAMPLED = 16384,
    SAMPLED_ROWS = 64,
    SAMPLED_COLUMNS = 128,
    SAMPLED_ELEMENTS = SAMPLED_ROWS * SAMPLED_COLUMNS,

    /* The search for an outlier channel among the columns that the sample leaves out. */
    SEARCHED_ROWS = 4,
    SEARCHED_COLUMNS = 8192,
    SEARCH_STEP = 64,

    BLOCK_ELEMENTS = 4096,
    WHOLE_BLOCK_ROWS = 16, /* a cache line of an operand that is stored by columns */
    DISTINCT_BITS = 12,
};

typedef struct {
    const Operand *operand;
    Sketch *sketch;
    Axis rows, columns;
    size_t width; /* scalars in a row */
    size_t block_rows;
    double *previous; /* the last row of the block before */
    double *block;
    double *spare; /* for a block's values, where they are not simply its scalars */
    uint64_t *distinct_keys;
    uint16_t *distinct_slots; /* index + 1 */
    size_t distinct;
    double finite, nans, infinities;
    double least, most, sum;
    double scale; /* of all that the second pass sums */
    double l1, squares, nonzeros, second_moment, fourth_moment;
    uint64_t bins[2][SKETCH_BINS]; /* two, so that equal neighbours do not wait for each other */
} Scan;

static double larger(double a, double b) {
    return a > b ? a : b;
}

static double signed_modulus(const double parts[2]) {
    double scale = scale_to_unit(larger(fabs(parts[0]), fabs(parts[1])));
    double real = parts[0] * scale;
    double imaginary = parts[1] * scale;
    double modulus = __builtin_sqrt(real * real + imaginary * imaginary) / scale;
    return parts[0] < 0 ? -modulus : modulus;
}

static double value_at(const Operand *operand, const double *scalars, size_t index) {
    return is_complex(operand->precision) ? signed_modulus(scalars + 2 * index) : scalars[index];
}

static bool all_finite(const double *scalars, size_t count) {
    double poison = 0;
#pragma omp simd reduction(+ : poison)
    for (size_t i = 0; i < count; i++) {
        poison += scalars[i] * 0;
    }
    return poison == 0;
}

/* Lists the block's finite values, and turns the other elements into zeros. */
static Series take_values(Scan *scan, size_t elements, bool counting) {
    unsigned halves = is_complex(scan->operand->precision);
    if (!halves && all_finite(scan->block, elements)) {
        return (Series){scan->block, elements};
    }
    Series list = {scan->spare, 0};
    for (size_t i = 0; i < elements; i++) {
        double value = value_at(scan->operand, scan->block, i);
        if (isfinite(value)) {
            list.values[list.count++] = value;
            continue;
        }
        scan->nans += counting && isnan(value);
        scan->infinities += counting && !isnan(value);
        scan->block[i << halves] = scan->block[(i << halves) + halves] = 0;
    }
    return list;
}

static uint64_t bits_of(double scalar) {
    uint64_t bits;
    scalar += 0.0; /* the two zeros are one value */
    memcpy(&bits, &scalar, sizeof bits);
    return bits;
}

static void count_distinct(Scan *scan, size_t elements) {
    unsigned halves = is_complex(scan->operand->precision);
    size_t distinct = scan->distinct;
    for (size_t i = 0; i < elements && distinct < MOST_DISTINCT; i++) {
        const double *parts = scan->block + (i << halves);
        if (!isfinite(parts[0]) || !isfinite(parts[halves])) {
            continue;
        }
        uint64_t key = halves ? mix(bits_of(parts[0]), bits_of(parts[1])) : bits_of(parts[0]);
        size_t slot = ((key ^ key >> 32) * 0x9e3779b97f4a7c15U) >> (64 - DISTINCT_BITS);
        while (scan->distinct_slots[slot] &&
               scan->distinct_keys[scan->distinct_slots[slot] - 1] != key) {
            slot = (slot + 1) % (1U << DISTINCT_BITS);
        }
        if (!scan->distinct_slots[slot]) {
            scan->distinct_keys[distinct++] = key;
            scan->distinct_slots[slot] = (uint16_t)distinct;
        }
    }
    scan->distinct = distinct;
}

static void add_range(Scan *scan, Series list) {
    double least = scan->least;
    double most = scan->most;
    double sum = 0;
#pragma omp simd reduction(min : least) reduction(max : most) reduction(+ : sum)
    for (size_t i = 0; i < list.count; i++) {
        least = list.values[i] < least ? list.values[i] : least;
        most = list.values[i] > most ? list.values[i] : most;
        sum += list.values[i];
    }
    scan->least = least;
    scan->most = most;
    scan->sum += sum;
    scan->finite += (double)list.count;
}

static void add_moments(Scan *scan, Series list) {
    double scale = scan->scale;
    double mean = scan->sum / scan->finite * scale;
    double l1 = 0;
    double nonzeros = 0;
    double second = 0;
    double fourth = 0;
#pragma omp simd reduction(+ : l1, nonzeros, second, fourth)
    for (size_t i = 0; i < list.count; i++) {
        double value = list.values[i] * scale;
        double square = (value - mean) * (value - mean);
        l1 += fabs(value);
        nonzeros += list.values[i] != 0 ? 1.0 : 0.0;
        second += square;
        fourth += square * square;
    }
    scan->l1 += l1;
    scan->nonzeros += nonzeros;
    scan->second_moment += second;
    scan->fourth_moment += fourth;
}

static void add_to_bins(Scan *scan, Series list) {
    enum { STEP = 128, HALF = SKETCH_BINS / 2 };
    double scale = scan->scale;
    double largest = larger(-scan->least, scan->most) * scale;
    largest = largest > 0 ? largest : 1;
    int32_t bins[STEP];
    for (size_t first = 0; first < list.count; first += STEP) {
        size_t count = list.count - first < STEP ? list.count - first : STEP;
        for (size_t i = 0; i < count; i++) {
            /* Clamped at both ends, as another thread may have written since the first pass. */
            double place = larger((list.values[first + i] * scale / largest + 1) * HALF, 0);
            bins[i] = (int32_t)(place < SKETCH_BINS - 1 ? place : SKETCH_BINS - 1);
        }
        for (size_t i = 0; i < count; i++) {
            scan->bins[i & 1][bins[i]]++;
        }
    }
}

static void add_peaks(const Scan *scan, const double *restrict row) {
    double *restrict peaks = scan->sketch->series[SERIES_CHAN_MAXABS].values;
    size_t count = scan->columns.count;
    if (is_complex(scan->operand->precision)) {
        for (size_t j = 0; j < count; j++) {
            peaks[j] = larger(fabs(signed_modulus(row + 2 * j)), peaks[j]);
        }
        return;
    }
    for (size_t j = 0; j < count; j++) {
        peaks[j] = larger(fabs(row[j]), peaks[j]);
    }
}

static void add_rows(Scan *scan, size_t first, size_t count) {
    Series *energies = &scan->sketch->series[SERIES_POS_SUMSQ];
    Series *steps = &scan->sketch->series[SERIES_ADJ_SUMSQ];
    const uint64_t *places = scan->rows.places;
    const double *above = scan->previous;
    double scale = scan->scale;
    size_t width = scan->width;
    for (size_t i = first; i < first + count; i++) {
        const double *row = scan->block + (i - first) * width;
        double energy = 0;
        double step = 0;
#pragma omp simd reduction(+ : energy, step)
        for (size_t j = 0; j < width; j++) {
            double value = row[j] * scale;
            double difference = value - above[j] * scale;
            energy += value * value;
            step += difference * difference;
        }
        add_peaks(scan, row);
        scan->squares += energy;
        energies->values[energies->count++] = energy;
        if (i > 0 && places[i] == places[i - 1] + 1) {
            steps->values[steps->count++] = step;
        }
        above = row;
    }
    memmove(scan->previous, above, width * sizeof *above);
}

static size_t read_block(Scan *scan, size_t first) {
    size_t rest = scan->rows.count - first;
    size_t count = rest < scan->block_rows ? rest : scan->block_rows;
    grid_read(scan->operand, axis_part(scan->rows, first, count), scan->columns, scan->block);
    return count;
}

static void run_passes(Scan *scan) {
    for (size_t first = 0; first < scan->rows.count; first += scan->block_rows) {
        size_t elements = read_block(scan, first) * scan->columns.count;
        count_distinct(scan, elements);
        add_range(scan, take_values(scan, elements, true));
    }
    scan->scale = scale_to_unit(larger(-scan->least, scan->most));
    for (size_t first = 0; first < scan->rows.count; first += scan->block_rows) {
        size_t rows = read_block(scan, first);
        Series list = take_values(scan, rows * scan->columns.count, false);
        add_moments(scan, list);
        add_to_bins(scan, list);
        add_rows(scan, first, rows);
    }
}

static void conclude(const Scan *scan) {
    double *stats = scan->sketch->stats;
    stats[STAT_SEEN] = (double)(scan->rows.count * scan->columns.count);
    stats[STAT_NAN] = scan->nans;
    stats[STAT_INF] = scan->infinities;
    stats[STAT_NNZ] = scan->nonzeros + scan->nans + scan->infinities;
    if (scan->finite == 0) {
        return;
    }
    stats[STAT_MIN] = scan->least;
    stats[STAT_MAX] = scan->most;
    stats[STAT_MEAN] = scan->sum / scan->finite;
    stats[STAT_L1] = scan->l1 / scan->scale;
    stats[STAT_SUMSQ] = scan->squares / scan->scale / scan->scale;
    stats[STAT_DISTINCT] = (double)scan->distinct;
    if (scan->least < scan->most) {
        stats[STAT_KURTOSIS] =
            scan->finite * scan->fourth_moment / (scan->second_moment * scan->second_moment);
    }
    Series *histogram = &scan->sketch->series[SERIES_HIST];
    for (; histogram->count < SKETCH_BINS; histogram->count++) {
        histogram->values[histogram->count] =
            (double)(scan->bins[0][histogram->count] + scan->bins[1][histogram->count]);
    }
    sketch_derive(scan->sketch);
}

static double finite_value(const Operand *operand, uint64_t row, uint64_t column) {
    Element element = operand_element(operand, row, column);
    double value = value_at(operand, (double[]){element.real, element.imaginary}, 0);
    return isfinite(value) ? value : 0;
}

/* The column with the largest magnitude in a few rows. */
static uint64_t loudest_column(const Scan *scan) {
    const Operand *operand = scan->operand;
    uint64_t row_places[SEARCHED_ROWS];
    uint64_t column_places[SEARCH_STEP];
    Axis rows = axis_spread(row_places, operand_rows(operand), SEARCHED_ROWS,
                            operand->by_rows ? 1 : SEARCHED_ROWS);
    uint64_t total = operand_columns(operand);
    uint64_t stride = SEARCH_STEP * ((total + SEARCHED_COLUMNS - 1) / SEARCHED_COLUMNS);
    unsigned halves = is_complex(operand->precision);
    uint64_t loudest = 0;
    double peak = 0;
    for (uint64_t first = 0; first < total; first += stride) {
        Axis columns = {column_places, total - first < SEARCH_STEP ? total - first : SEARCH_STEP};
        for (size_t j = 0; j < columns.count; j++) {
            column_places[j] = first + j;
        }
        grid_read(operand, rows, columns, scan->block);
        for (size_t i = 0; i < (rows.count * columns.count) << halves; i++) {
            if (fabs(scan->block[i]) > peak && isfinite(scan->block[i])) {
                peak = fabs(scan->block[i]);
                loudest = first + (i >> halves) % columns.count;
            }
        }
    }
    return loudest;
}

/* Measured in the sample's own rows: over a few, heavy tails alone would pass for channels. */
static void look_for_outlier_channel(const Scan *scan) {
    uint64_t column = loudest_column(scan);
    double peak = 0;
    for (size_t i = 0; i < scan->rows.count; i++) {
        peak = larger(fabs(finite_value(scan->operand, scan->rows.places[i], column)), peak);
    }
    double sampled_peak = larger(-scan->least, scan->most);
    scan->sketch->stats[STAT_OUTLIER] *= larger(peak / sampled_peak, 1);
}

static void take_probes(const Operand *operand, Series *probes) {
    uint64_t columns = operand_columns(operand);
    uint64_t places[SKETCH_PROBES];
    Axis axis = axis_spread(places, operand_rows(operand) * columns, SKETCH_PROBES, 1);
    for (; probes->count < axis.count; probes->count++) {
        uint64_t place = places[probes->count];
        probes->values[probes->count] = finite_value(operand, place / columns, place % columns);
    }
}

static void finish_long_series(const Scan *scan, bool wanted) {
    for (SeriesKind kind = SERIES_CHAN_MAXABS; kind < SERIES_COUNT; kind++) {
        Series *series = &scan->sketch->series[kind];
        series->count = wanted && scan->finite > 0 ? series->count : 0;
        for (size_t i = 0; kind != SERIES_CHAN_MAXABS && i < series->count; i++) {
            series->values[i] = series->values[i] / scan->scale / scan->scale;
        }
    }
}

static size_t at_most(uint64_t value, uint64_t limit) {
    return value < limit ? value : limit;
}

/* Runs follow the storage, to use more of each cache line; rows come in pairs at least. */
static bool choose_grid(Scan *scan, bool whole) {
    const Operand *operand = scan->operand;
    uint64_t all_rows = operand_rows(operand);
    uint64_t all_columns = operand_columns(operand);
    size_t rows = all_rows;
    size_t columns = all_columns;
    if (!whole && rows * columns > LARGEST_UNSAMPLED) {
        rows = at_most(rows, SAMPLED_ELEMENTS / at_most(columns, SAMPLED_COLUMNS));
        columns = at_most(columns, SAMPLED_ELEMENTS / rows);
    }
    uint64_t *places = malloc((rows + columns) * sizeof *places);
    if (!places) {
        return false;
    }
    scan->rows = axis_spread(places, all_rows, rows, operand->by_rows ? 2 : 4);
    scan->columns = axis_spread(places + rows, all_columns, columns, operand->by_rows ? 8 : 1);
    scan->width = scan->columns.count << is_complex(operand->precision);
    size_t fewest = whole ? WHOLE_BLOCK_ROWS : 1;
    size_t fitting = BLOCK_ELEMENTS / columns;
    scan->block_rows = at_most(fitting > fewest ? fitting : fewest, scan->rows.count);
    return true;
}

static bool allocate_room(Scan *scan) {
    size_t rows = scan->rows.count;
    size_t columns = scan->columns.count;
    const size_t lengths[SERIES_COUNT] = {SKETCH_BINS, SKETCH_PROBES, columns, rows, rows};
    bool allocated = true;
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++) {
        scan->sketch->series[kind].values = calloc(lengths[kind], sizeof(double));
        allocated &= scan->sketch->series[kind].values != NULL;
    }
    scan->sketch->series[SERIES_CHAN_MAXABS].count = allocated ? columns : 0;
    scan->previous = calloc(scan->width, sizeof(double));
    scan->block = malloc(scan->block_rows * scan->width * sizeof(double));
    scan->spare = malloc(scan->block_rows * columns * sizeof(double));
    scan->distinct_keys = malloc(MOST_DISTINCT * sizeof(uint64_t));
    scan->distinct_slots = calloc((size_t)1 << DISTINCT_BITS, sizeof(uint16_t));
    return allocated && scan->previous && scan->block && scan->spare && scan->distinct_keys &&
           scan->distinct_slots;
}

bool sketch_take(const Operand *operand, bool whole, Sketch *sketch) {
    Scan scan = {.operand = operand, .sketch = sketch, .least = INFINITY, .most = -INFINITY};
    bool ready = choose_grid(&scan, whole) && allocate_room(&scan);
    if (ready) {
        run_passes(&scan);
        conclude(&scan);
        if (scan.columns.count < operand_columns(operand)) {
            look_for_outlier_channel(&scan);
        }
        finish_long_series(&scan, whole);
        take_probes(operand, &sketch->series[SERIES_ELEMSIG]);
    }
    free(scan.rows.places);
    free(scan.previous);
    free(scan.block);
    free(scan.spare);
    free(scan.distinct_keys);
    free(scan.distinct_slots);
    return ready && sketch_rank(operand, sketch);
}
