#include "tests/unit/seeded.h"

#include "core/trace/detail.h"
#include "core/trace/frame.h"
#include "core/trace/trace.h"
#include "miner/csv/table.h"

#include <stdio.h>

enum { ROWS = 3000, LONGEST_TEXT = 60 };

static uint64_t random_number(void) {
    return random_below(4) ? random_bits() >> random_below(64) : 0;
}

static Span random_text(char *buffer) {
    static const char awkward[] = "ab ,,\"\"\n\r;%=\t\xc3\xa9";
    size_t length = random_below(LONGEST_TEXT);
    for (size_t i = 0; i < length; i++) {
        buffer[i] = awkward[random_below(sizeof awkward - 1)];
    }
    buffer[length] = '\0';
    return (Span){buffer, length};
}

static SampleCell random_sample(void) {
    SampleCell cell = {.present = random_below(4) > 0, .single = random_below(2)};
    for (size_t i = 0; i <= SAMPLE_VALUES; i++) {
        double value = (drand48() - 0.5) * (double)(random_bits() >> random_below(64));
        *(i < SAMPLE_VALUES ? &cell.sample.values[i] : &cell.sample.norm) =
            cell.single ? (float)value : value;
    }
    return cell;
}

static TraceRow random_row(char texts[3][LONGEST_TEXT]) {
    TraceRow row = {.kind = (RowKind)(1 + random_below(ROW_KIND_COUNT - 1)),
                    .process = random_number(),
                    .thread = random_number(),
                    .sequence = random_number(),
                    .id = random_number(),
                    .calls = 1,
                    .flops = random_number() | 1,
                    .ns = random_number(),
                    .m = random_number() | 1,
                    .k = random_number() | 1,
                    .n = random_number() | 1,
                    .product = random_number() | 1,
                    .lhs = random_number() | 1,
                    .rhs = random_number() | 1,
                    .witnessed = random_below(2),
                    .weight = random_number(),
                    .delta = (DeltaKind)random_below(DELTA_KIND_COUNT),
                    .delta_weight = random_number(),
                    .lhs_sample = random_sample(),
                    .rhs_sample = random_sample()};
    row.reused = row.delta > DELTA_NONE;
    row.site = random_text(texts[0]);
    row.flags = random_text(texts[1]);
    row.detail = random_text(texts[2]);
    return row;
}

#define same_total(a, b) assert_int_equal(a, b)
#define same_number same_total
#define same_digest same_total
#define same_kind same_total
#define same_delta same_total
#define same_quoted same_text

static void same_text(Span a, Span b) {
    assert_int_equal(a.length, b.length);
    assert_memory_equal(a.data, b.data, a.length);
}

static void same_sample(SampleCell a, SampleCell b) {
    assert_int_equal(a.present, b.present);
    if (a.present) {
        assert_memory_equal(&a.sample, &b.sample, sizeof a.sample);
    }
}

static void write_random_rows(FILE *file) {
    char texts[3][LONGEST_TEXT];
    assert_true(fputs(trace_header(), file) >= 0);
    for (int i = 0; i < ROWS; i++) {
        TraceRow row = random_row(texts);
        char *line = malloc(trace_row_bound(&row));
        assert_non_null(line);
        size_t length = (size_t)(trace_write_row(&row, line) - line);
        assert_in_range(length, 1, trace_row_bound(&row));
        assert_int_equal(fwrite(line, 1, length, file), length);
        free(line);
    }
    assert_int_equal(fflush(file), 0);
}

static void rows_survive_writing_and_reading(void **state) {
    FILE *file = tmpfile();
    assert_non_null(file);
    write_random_rows(file);
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));

    Error error;
    Table *table = table_open(path, NULL, &error);
    assert_non_null(table);
    table_select(table, trace_column_names, TRACE_COLUMN_COUNT);
    seed(state);
    const Span *cells = NULL;
    for (int i = 0; i < ROWS; i++) {
        char texts[3][LONGEST_TEXT];
        TraceRow written = random_row(texts);
        TraceRow read;
        assert_int_equal(table_next(table, &cells, &error), TABLE_ROW);
        assert_true(trace_read_row(cells, &read, &error));
#define COMPARE(name, cell, type, minor) same_##cell(read.name, written.name);
        TRACE_COLUMNS(COMPARE)
    }
    assert_int_equal(table_next(table, &cells, &error), TABLE_END);
    table_close(table);
    assert_int_equal(fclose(file), 0);
}

static void call_paths_of_any_bytes_survive_on_one_line(void **state) {
    (void)state;
    for (int round = 0; round < ROWS; round++) {
        Stack stack = {0};
        for (uint64_t frames = random_below(5); frames > 0; frames--) {
            char names[3][16] = {{0}};
            for (size_t i = 0; i < 3 * (sizeof names[0] - 1); i++) {
                names[i % 3][i / 3] = (char)(random_below(16) ? random_bits() : 0);
            }
            assert_true(
                stack_push(&stack, (FrameSource){names[0], names[1], names[2], random_number(),
                                                 random_number(), names[0], NULL}));
        }
        Text detail = {0};
        stack_encode(&stack, &detail);
        for (const char *at = text_string(&detail); *at; at += printable_length(at)) {
            assert_true(printable_length(at) > 0 && !strchr(",;\"", *at));
        }
        Stack decoded = {0};
        Error error;
        assert_true(stack_decode(text_span(&detail), &decoded, &error));
        assert_int_equal(decoded.count, stack.count);
        assert_int_equal(stack_key(&decoded), stack_key(&stack));
        stack_free(&stack);
        stack_free(&decoded);
        text_free(&detail);
    }
}

static void respelled_numbers_are_read_or_refused(void **state) {
    (void)state;
    static const struct {
        const char *cell;
        uint64_t value;
        const char *cause;
    } cases[] = {
        {"", 0, NULL},
        {"12.0", 12, NULL},
        {"12,0", 12, NULL},
        {" 12 ", 12, NULL},
        {"1.2e1", 12, NULL},
        {"18446744073709551615", UINT64_MAX, NULL},
        {"18446744073709551616", 0, "too large"},
        {"1.04858E+08", 0, "rounded"},
        {"12.5", 0, "not a whole number"},
        {"-1", 0, "not a whole number"},
        {"1.000", 0, "plain digits"},
        {"1,234,567", 0, "plain digits"},
        {"12e", 0, "plain digits"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint64_t value = 0;
        Error error = {""};
        assert_int_equal(trace_parse_number(span_of(cases[i].cell), "flops", &value, &error),
                         !cases[i].cause);
        assert_int_equal(value, cases[i].value);
        assert_non_null(strstr(error.message, cases[i].cause ? cases[i].cause : ""));
    }
}

static void a_digest_or_sample_with_any_wrong_byte_is_refused(void **state) {
    (void)state;
    for (int byte = 0; byte < 256; byte++) {
        char digest[] = "x0123456789abcdef";
        char sample[93];
        memset(sample, 'A', sizeof sample);
        sample[0] = 's';
        digest[1 + byte % 16] = sample[1 + byte % 92] = (char)byte;
        Span cells[TRACE_COLUMN_COUNT] = {[COLUMN_kind] = {"count", 5}};
        cells[COLUMN_process] = cells[COLUMN_calls] = cells[COLUMN_flops] = cells[COLUMN_ns] =
            span_of("1");
        TraceRow row;
        Error error;
        cells[COLUMN_lhs] = (Span){digest, sizeof digest - 1};
        assert_int_equal(trace_read_row(cells, &row, &error),
                         byte && strchr("0123456789abcdefABCDEF", byte));
        cells[COLUMN_lhs] = span_of("");
        cells[COLUMN_lhs_sample] = (Span){sample, sizeof sample};
        bool is_letter = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
        assert_int_equal(trace_read_row(cells, &row, &error),
                         is_letter || (byte && strchr("0123456789-_", byte)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED_TEST(rows_survive_writing_and_reading),
        SEEDED_TEST(call_paths_of_any_bytes_survive_on_one_line),
        SEEDED_TEST(respelled_numbers_are_read_or_refused),
        SEEDED_TEST(a_digest_or_sample_with_any_wrong_byte_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
