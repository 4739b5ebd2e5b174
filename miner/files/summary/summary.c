#include "miner/files/summary/summary.h"

#include "core/trace/detail.h"

#include <math.h>

const char *const summary_column_names[SUMMARY_COLUMN_COUNT] = {
    "summary", "site", "calls", "flops", "reusable_flops", "path", "detail"};

typedef enum {
    FIGURE_COUNT,
    FIGURE_TOTAL,
    FIGURE_PEAK,       /* a count that does not add up */
    FIGURE_ESTIMATE,   /* a double, stored as a whole number */
    FIGURE_REMARK,     /* a text, of which one stays */
    FIGURE_MILLIONTHS, /* a double, stored in millionths */
} FigureType;

typedef struct {
    const char *key;
    size_t offset;
    FigureType type;
    bool timed; /* of use only with times */
} Figure;

#define FIGURE(key, member, type) {key, offsetof(Tally, member), FIGURE_##type, false},
#define TIMED_FIGURE(key, member, type) {key, offsetof(Tally, member), FIGURE_##type, true},
#define DELTA_FIGURES(name, kind)                                                                  \
    FIGURE(name "_flops", deltas[kind].flops, ESTIMATE)                                            \
    FIGURE(name "_calls", deltas[kind].calls, COUNT)                                               \
    FIGURE(name "_reused", deltas[kind].reused, COUNT)                                             \
    FIGURE(name "_extent", deltas[kind].extent, COUNT)                                             \
    FIGURE(name "_grew", deltas[kind].grew, COUNT)                                                 \
    FIGURE(name "_shrank", deltas[kind].shrank, COUNT)
#define WASTE_FIGURES(name, member)                                                                \
    {name "_calls", offsetof(Tally, member) + offsetof(WasteTally, calls), FIGURE_ESTIMATE,        \
     false},                                                                                       \
        {name "_flops", offsetof(Tally, member) + offsetof(WasteTally, flops), FIGURE_ESTIMATE,    \
         false},                                                                                   \
        {name "_ns", offsetof(Tally, member) + offsetof(WasteTally, ns), FIGURE_ESTIMATE, true},
#define WATCH_FIGURES(name, place)                                                                 \
    FIGURE(name "_read", watched[place][FATE_READ], COUNT)                                         \
    FIGURE(name "_unread", watched[place][FATE_UNREAD], COUNT)                                     \
    FIGURE(name "_unknown", watched[place][FATE_UNKNOWN], COUNT)
#define DRIFT_FIGURES(name, role)                                                                  \
    FIGURE(name "_pairs", drifts[role].pairs, COUNT)                                               \
    FIGURE(name "_changes", drifts[role].changed_pairs, COUNT)                                     \
    FIGURE(name "_distance", drifts[role].distance, MILLIONTHS)

/* clang-format off */
static const Figure FIGURES[] = {
    FIGURE("processes", first_calls, COUNT)
    FIGURE("shared", is_shared, PEAK)
    FIGURE("idle_calls", idle_calls, COUNT)
    FIGURE("seen_calls", fingerprinted_calls, COUNT)
    FIGURE("seen_flops", fingerprinted_flops, TOTAL)
    FIGURE("lhs_transposed", transposed_calls[ROLE_LHS], COUNT)
    FIGURE("rhs_transposed", transposed_calls[ROLE_RHS], COUNT)
    FIGURE("repeats", repeats, ESTIMATE)
    FIGURE("repeat_flops", repeat_flops, ESTIMATE)
    FIGURE("matches", matches, ESTIMATE)
    FIGURE("error_below", error_below, ESTIMATE)
    FIGURE("error_above", error_above, ESTIMATE)
    FIGURE("unknown_flops", unknown_flops, ESTIMATE)
    FIGURE("distant_flops", distant_flops, ESTIMATE)
    FIGURE("changing_calls", changing_calls, COUNT)
    FIGURE("matrices", matrices, COUNT)
    FIGURE("seen_repeats", seen_repeats, COUNT)
    FIGURE("adjacent_repeats", adjacent_repeats, COUNT)
    FIGURE("foreign_repeats", foreign_repeats, COUNT)
    FIGURE("added_repeats", added_repeats, COUNT)
    FIGURE("witnessed_calls", witnessed_calls, COUNT)
    FIGURE("cache_bytes", cache_bytes, PEAK)
    FIGURE("cache_results", cache_results, PEAK)
    DELTA_FIGURES("rows", DELTA_ROWS)
    DELTA_FIGURES("columns", DELTA_COLUMNS)
    DELTA_FIGURES("lhs_slices", DELTA_LHS_SLICES)
    DELTA_FIGURES("rhs_slices", DELTA_RHS_SLICES)
#define KIND(id, facts, words)
#define TALLIED_KIND(id, key, facts, words) WASTE_FIGURES(key, wastes[KIND_##id])
#include "miner/analysis/kinds.inc"
    FIGURE("lhs_special", special_calls[ROLE_LHS], COUNT)
    FIGURE("rhs_special", special_calls[ROLE_RHS], COUNT)
    FIGURE("transposed_with", partners[0], REMARK)
    FIGURE("order_with", partners[KIND_ORDER - KIND_TRANSPOSED], REMARK)
    FIGURE("inverse_with", partners[KIND_INVERSE - KIND_TRANSPOSED], REMARK)
    FIGURE("chain", chain, REMARK)
    WATCH_FIGURES("elsewhere", PLACE_ELSEWHERE)
    WATCH_FIGURES("diagonal", PLACE_DIAGONAL)
    WATCH_FIGURES("last_row", PLACE_LAST_ROW)
    WATCH_FIGURES("first_row", PLACE_FIRST_ROW)
    WATCH_FIGURES("last_column", PLACE_LAST_COLUMN)
    WATCH_FIGURES("first_column", PLACE_FIRST_COLUMN)
    WASTE_FIGURES("across", across)
    FIGURE("worker_flops", worker_flops, ESTIMATE)
    FIGURE("worker_error", worker_error, ESTIMATE)
    DRIFT_FIGURES("lhs", ROLE_LHS)
    DRIFT_FIGURES("rhs", ROLE_RHS)
    TIMED_FIGURE("ns", ns, TOTAL)
    TIMED_FIGURE("reusable_ns", reusable_ns, ESTIMATE)
    TIMED_FIGURE("run_ns", run_ns, ESTIMATE)
    TIMED_FIGURE("delayed_ns", delayed_ns, ESTIMATE)
    TIMED_FIGURE("uncached_calls", uncached_calls, COUNT)
    TIMED_FIGURE("served", served, COUNT)
    TIMED_FIGURE("served_ns", served_ns, TOTAL)
    TIMED_FIGURE("operand_bytes", operand_bytes, ESTIMATE)
    TIMED_FIGURE("lookup_bytes", lookup_bytes, TOTAL)
};
/* clang-format on */

static const Figure *const FIGURES_END = FIGURES + sizeof FIGURES / sizeof *FIGURES;

static bool is_real(const Figure *figure) {
    return figure->type == FIGURE_ESTIMATE || figure->type == FIGURE_MILLIONTHS;
}

static double scale_of(const Figure *figure) {
    return figure->type == FIGURE_MILLIONTHS ? 1e6 : 1;
}

/* Of the figure's type. */
static void *member_of(const Tally *tally, const Figure *figure) {
    return (char *)tally + figure->offset;
}

/* Never 0 for a figure above 0, since a small error still marks an estimate. */
static Total whole(double value) {
    return value > 0 ? total_of(fmax(1, value)) : 0;
}

static Total stored_value(const void *member, const Figure *figure) {
    if (is_real(figure)) {
        return whole(*(const double *)member * scale_of(figure));
    }
    return figure->type == FIGURE_TOTAL ? *(const Total *)member : *(const uint64_t *)member;
}

static bool read_figure(Span cell, const Figure *figure, void *member, Error *error) {
    if (figure->type == FIGURE_REMARK) {
        Text remark = {0};
        detail_decode(cell, &remark);
        keep_remark(member, text_string(&remark));
        text_free(&remark);
        return true;
    }
    if (figure->type == FIGURE_TOTAL) {
        return parse_total(cell, figure->key, member, error);
    }
    if (!is_real(figure)) {
        return trace_parse_number(cell, figure->key, member, error);
    }
    double value;
    bool parsed = parse_rounded(cell, figure->key, &value, error);
    *(double *)member = value / scale_of(figure);
    return parsed;
}

void tally_encode(const Tally *tally, bool with_times, Text *detail) {
    for (const Figure *figure = FIGURES; figure < FIGURES_END; figure++) {
        const char *member = member_of(tally, figure);
        Total value = figure->type == FIGURE_REMARK ? 0 : stored_value(member, figure);
        if (figure->type == FIGURE_REMARK && member[0]) {
            detail_add(detail, figure->key, member);
        } else if (value > 0 && (with_times || !figure->timed)) {
            detail_add(detail, figure->key, total_digits(value).text);
        }
    }
}

static bool is_consistent(const Tally *tally) {
    bool consistent = tally->fingerprinted_flops <= tally->flops &&
                      tally->idle_calls <= tally->calls &&
                      tally->fingerprinted_calls <= tally_working_calls(tally) &&
                      tally->first_calls <= tally->calls;
    for (DeltaKind kind = DELTA_ROWS; kind < DELTA_KIND_COUNT; kind++) {
        consistent &= tally->deltas[kind].reused <= tally->deltas[kind].extent &&
                      tally->deltas[kind].extent <= UINT32_MAX * (double)tally->deltas[kind].calls;
    }
    for (KindId kind = 0; kind < KIND_COUNT; kind++) {
        consistent &= tally->wastes[kind].flops <= (double)tally->flops * (1 + 1e-9) + 1;
    }
    return consistent;
}

bool tally_decode(Span detail, Tally *tally, Error *error) {
    Span key;
    Span cell;
    while (detail_next(&detail, &key, &cell)) {
        const Figure *figure = FIGURES;
        while (figure < FIGURES_END && !span_is(key, figure->key)) {
            figure++;
        }
        if (figure < FIGURES_END && !read_figure(cell, figure, member_of(tally, figure), error)) {
            return false;
        }
    }
    return is_consistent(tally) ||
           fail(error, "a figure is larger than the total that it is part of; was the row edited?");
}

Total tally_whole_reusable(const Tally *tally) {
    double flops = (double)whole(tally->repeat_flops);
    for (DeltaKind kind = DELTA_ROWS; kind < DELTA_KIND_COUNT; kind++) {
        flops += (double)whole(tally->deltas[kind].flops);
    }
    return whole(flops);
}

/* False where a count wraps. */
static bool add_figure(const Figure *figure, void *sum, const void *part) {
    if (figure->type == FIGURE_REMARK) {
        keep_remark(sum, part);
    } else if (is_real(figure)) {
        *(double *)sum += *(const double *)part;
    } else if (figure->type == FIGURE_TOTAL) {
        *(Total *)sum += *(const Total *)part;
    } else if (figure->type == FIGURE_PEAK) {
        *(uint64_t *)sum = larger(*(uint64_t *)sum, *(const uint64_t *)part);
    } else {
        return !__builtin_add_overflow(*(uint64_t *)sum, *(const uint64_t *)part, (uint64_t *)sum);
    }
    return true;
}

bool tally_add(Tally *sum, const Tally *part, Error *error) {
    bool fits = !__builtin_add_overflow(sum->calls, part->calls, &sum->calls);
    sum->flops += part->flops;
    for (const Figure *figure = FIGURES; figure < FIGURES_END; figure++) {
        fits &= add_figure(figure, member_of(sum, figure), member_of(part, figure));
    }
    return fits || fail(error, "a site's figures add up to more than 64 bits hold");
}
