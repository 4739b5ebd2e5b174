#include "core/trace/trace.h"

enum { MOST_SHOWN = 40, SAFE_DIGITS = 19 };

bool refuse_cell(Span cell, const char *column, const char *cause, Error *error) {
    int shown = cell.length < MOST_SHOWN ? (int)cell.length : MOST_SHOWN;
    return fail(error, "%s is \"%.*s%s\", %s", column, shown, cell.data,
                cell.length > MOST_SHOWN ? "..." : "", cause);
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* Any spelling of a number, as digits times a power of ten. */
typedef struct {
    uint64_t digits;
    int64_t exponent;
    bool overflows;
} Decimal;

static bool scan_exponent(const char *at, const char *end, Decimal *decimal) {
    bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end || end - at > 4) {
        return false;
    }
    int64_t exponent = 0;
    for (; at < end && is_digit(*at); at++) {
        exponent = exponent * 10 + (*at - '0');
    }
    decimal->exponent += negative ? -exponent : exponent;
    return at == end;
}

static bool scan_decimal(Span cell, Decimal *decimal) {
    const char *at = cell.data;
    const char *end = at + cell.length;
    while (end > at && end[-1] == ' ') {
        end--;
    }
    while (at < end && *at == ' ') {
        at++;
    }
    if (at < end && !is_digit(*at)) {
        return false;
    }
    for (bool in_fraction = false; at < end && (*at | 0x20) != 'e'; at++) {
        if (!in_fraction && (*at == '.' || *at == ',')) {
            in_fraction = true;
            /* 1,000 and 1.000 may each mean one or a thousand. */
            if (end - at == 4 && is_digit(at[1]) && is_digit(at[2]) && is_digit(at[3])) {
                return false;
            }
        } else if (is_digit(*at)) {
            decimal->overflows |= __builtin_mul_overflow(decimal->digits, 10, &decimal->digits);
            decimal->overflows |=
                __builtin_add_overflow(decimal->digits, *at - '0', &decimal->digits);
            decimal->exponent -= in_fraction;
        } else {
            return false;
        }
    }
    return at == end || scan_exponent(at + 1, end, decimal);
}

static bool parse_respelled(Span cell, const char *column, uint64_t *value, Error *error) {
    Decimal decimal = {0};
    if (!scan_decimal(cell, &decimal)) {
        return refuse_cell(cell, column, "not a whole number in plain digits", error);
    }
    if (decimal.overflows) {
        return refuse_cell(cell, column, "which is too large", error);
    }
    if (decimal.exponent > 0 && decimal.digits > 0) {
        return refuse_cell(cell, column,
                           "which a spreadsheet or data tool has rounded; use the original file",
                           error);
    }
    for (; decimal.exponent < 0 && decimal.digits > 0; decimal.exponent++) {
        if (decimal.digits % 10 != 0) {
            return refuse_cell(cell, column, "not a whole number", error);
        }
        decimal.digits /= 10;
    }
    *value = decimal.digits;
    return true;
}

static inline bool read_number(Span cell, const char *column, uint64_t *value, Error *error) {
    uint64_t number = 0;
    for (size_t i = 0; i < cell.length; i++) {
        if (!is_digit(cell.data[i]) || i == SAFE_DIGITS) {
            return parse_respelled(cell, column, value, error);
        }
        number = number * 10 + (uint64_t)(cell.data[i] - '0');
    }
    *value = number;
    return true;
}

bool trace_parse_number(Span cell, const char *column, uint64_t *value, Error *error) {
    return read_number(cell, column, value, error);
}

static inline bool read_total(Span cell, const char *column, uint64_t *value, Error *error) {
    return cell.length > 0 ? read_number(cell, column, value, error)
                           : fail(error, "%s is empty", column);
}

/* Eight hexadecimal digits at once, one in each byte of a word. */
static inline bool read_hex_word(const char *digits, uint64_t *value) {
    const uint64_t each = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, digits, sizeof word);
    uint64_t lower = word | 0x20 * each;
    uint64_t decimal = (word + (0x80 - '0') * each) & ~(word + (0x7f - '9') * each);
    uint64_t letter = (lower + (0x80 - 'a') * each) & ~(lower + (0x7f - 'f') * each);
    bool valid = (((decimal | letter) & ~word) & 0x80 * each) == 0x80 * each;
    word = __builtin_bswap64((word & 0x0f * each) + 9 * (letter >> 7 & each));
    word = (word | word >> 4) & 0x00ff00ff00ff00ffU;
    word = (word | word >> 8) & 0x0000ffff0000ffffU;
    *value = (word | word >> 16) & 0xffffffffU;
    return valid;
}

static inline bool read_digest(Span cell, const char *column, uint64_t *digest, Error *error) {
    uint64_t high = 0;
    uint64_t low = 0;
    cell = cell.length == 17 ? cell : trimmed(cell);
    if (cell.length == 0 ||
        (cell.length == 17 && (cell.data[0] | 0x20) == 'x' && read_hex_word(cell.data + 1, &high) &&
         read_hex_word(cell.data + 9, &low))) {
        *digest = high << 32 | low;
        return true;
    }
    Decimal decimal = {0};
    return refuse_cell(
        cell, column,
        scan_decimal(cell, &decimal)
            ? "a number: a spreadsheet has rounded the fingerprints; use the original file"
            : "not a fingerprint (x and 16 hexadecimal digits)",
        error);
}

static inline bool read_text(Span cell, const char *column, Span *text, Error *error) {
    (void)column;
    (void)error;
    *text = cell;
    return true;
}

static inline bool read_quoted(Span cell, const char *column, Span *text, Error *error) {
    return read_text(cell, column, text, error);
}

static inline size_t find_name(Span cell, const char *const *names, size_t count) {
    size_t index = 0;
    while (index < count && !span_is(cell, names[index])) {
        index++;
    }
    return index;
}

/* A newer writer's kind is skipped, but "Call" would be a call lost in silence. */
static bool check_unknown_kind(Span cell, const char *column, Error *error) {
    for (size_t i = 0; i < cell.length; i++) {
        char byte = cell.data[i];
        if (!(byte >= 'a' && byte <= 'z') && !is_digit(byte) && byte != '_' && byte != '-') {
            return refuse_cell(cell, column, "not a kind of row, which is one lower-case word",
                               error);
        }
    }
    return cell.length > 0 || fail(error, "%s is empty", column);
}

static inline bool read_kind(Span cell, const char *column, RowKind *kind, Error *error) {
    size_t index =
        span_is(cell, "call") ? ROW_CALL : find_name(trimmed(cell), row_kind_names, ROW_KIND_COUNT);
    *kind = index < ROW_KIND_COUNT ? (RowKind)index : ROW_UNKNOWN;
    return *kind != ROW_UNKNOWN || check_unknown_kind(trimmed(cell), column, error);
}

static inline bool read_delta(Span cell, const char *column, DeltaKind *kind, Error *error) {
    size_t index = span_is(cell, "none")
                       ? DELTA_NONE
                       : find_name(trimmed(cell), delta_kind_names, DELTA_KIND_COUNT);
    *kind = (DeltaKind)index;
    return index < DELTA_KIND_COUNT ||
           refuse_cell(cell, column, "not a known kind of reuse", error);
}

typedef unsigned char Characters __attribute__((vector_size(16)));
typedef uint32_t Groups __attribute__((vector_size(16)));
typedef uint64_t Halves __attribute__((vector_size(16)));

/* Turns 16 digits into 12 bytes, and may write 2 more. Clears `valid` where a digit is none. */
static inline void decode_digits(const char *text, unsigned char *bytes, Characters *valid) {
    Characters digits;
    memcpy(&digits, text, sizeof digits);
    Characters upper = (Characters)(digits - 'A' < 26);
    Characters lower = (Characters)(digits - 'a' < 26);
    Characters decimal = (Characters)(digits - '0' < 10);
    Characters dash = (Characters)(digits == '-');
    Characters underscore = (Characters)(digits == '_');
    *valid &= upper | lower | decimal | dash | underscore;
    Groups six = (Groups)((upper & (digits - 'A')) | (lower & (digits - ('a' - 26))) |
                          (decimal & (digits + (52 - '0'))) | (dash & 62) | (underscore & 63));
    /* Four sextets become three bytes, the first in the lowest. */
    Halves halves = (Halves)((six << 2 & 0xfc) | (six >> 12 & 0x03) | (six << 4 & 0xf000) |
                             (six >> 10 & 0x0f00) | (six << 6 & 0xc00000) | (six >> 8 & 0x3f0000));
    halves = (halves & 0xffffff) | (halves >> 32 << 24);
    uint64_t words[] = {halves[0], halves[1]};
    memcpy(bytes, &words[0], sizeof *words);
    memcpy(bytes + 6, &words[1], sizeof *words);
}

/* `count` is a multiple of 4, and 16 at least. */
static inline bool decode_base64(const char *text, size_t count, unsigned char *bytes) {
    Characters valid = ~(Characters){0};
    size_t last = count - sizeof valid;
    for (size_t at = 0; at < last; at += sizeof valid) {
        decode_digits(text + at, bytes + at / 4 * 3, &valid);
    }
    decode_digits(text + last, bytes + last / 4 * 3, &valid);
    return (((Halves)valid)[0] & ((Halves)valid)[1]) == UINT64_MAX;
}

static bool read_sample(Span cell, const char *column, SampleCell *out, Error *error) {
    enum {
        NUMBERS = SAMPLE_VALUES + 1,
        SINGLE_DIGITS = (NUMBERS * sizeof(float) + 2) / 3 * 4,
        DOUBLE_DIGITS = (NUMBERS * sizeof(double) + 2) / 3 * 4,
    };
    union {
        float singles[NUMBERS];
        double doubles[NUMBERS];
        unsigned char bytes[DOUBLE_DIGITS];
    } packed;
    cell = trimmed(cell);
    out->present = cell.length > 0;
    out->single = cell.length == SINGLE_DIGITS + 1 && cell.data[0] == 's';
    if (out->single && decode_base64(cell.data + 1, SINGLE_DIGITS, packed.bytes)) {
        for (size_t i = 0; i < SAMPLE_VALUES; i++) {
            out->sample.values[i] = packed.singles[i];
        }
        out->sample.norm = packed.singles[SAMPLE_VALUES];
        return true;
    }
    if (cell.length == DOUBLE_DIGITS + 1 && cell.data[0] == 'd' &&
        decode_base64(cell.data + 1, DOUBLE_DIGITS, packed.bytes)) {
        memcpy(out->sample.values, packed.doubles, sizeof out->sample.values);
        out->sample.norm = packed.doubles[SAMPLE_VALUES];
        return true;
    }
    return !out->present || refuse_cell(cell, column, "not an operand sample", error);
}

static bool check_call(const TraceRow *row, Error *error) {
    if (!row->product || !row->lhs || !row->rhs) {
        return fail(error, "a call row lacks its fingerprints");
    }
    if (row->calls != 1 || !row->flops || !row->m || !row->k) {
        return fail(error, "a call row must stand for one call, with a shape and FLOPs");
    }
    bool claims = row->delta > DELTA_NONE;
    if (row->reused > (claims ? delta_extent(row->delta, (Shape){row->m, row->k, row->n}) : 0)) {
        return fail(error, "a call row reuses more rows, columns or slices than it has");
    }
    if (row->equal_rows > row->m - (row->delta == DELTA_ROWS ? row->reused : 0) ||
        row->equal_columns > row->n - (row->delta == DELTA_COLUMNS ? row->reused : 0)) {
        return fail(error, "a call row has more equal rows or columns than new ones");
    }
    return true;
}

static inline Span without_filler(Span cell, int column) {
    return is_text_column(column) && cell.length == 1 && cell.data[0] == '-' ? span_of("") : cell;
}

bool trace_read_row(const Span cells[TRACE_COLUMN_COUNT], TraceRow *row, Error *error) {
#define READ_CELL(name, cell, type, minor)                                                         \
    if (!read_##cell(without_filler(cells[COLUMN_##name], COLUMN_##name), #name, &row->name,       \
                     error)) {                                                                     \
        return false;                                                                              \
    }                                                                                              \
    if (row->kind == ROW_UNKNOWN) {                                                                \
        return true;                                                                               \
    }
    TRACE_COLUMNS(READ_CELL)
    return row->kind != ROW_CALL || check_call(row, error);
}
