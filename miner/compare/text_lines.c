#include "miner/compare/text_lines.h"

#include "core/content/fingerprint.h"
#include "miner/base/memory.h"

#include <ctype.h>

enum { LABEL_WORDS = 3 };

/* Reads one output. */
typedef struct {
    Span rest;
    uint64_t number;
    Span line, heading; /* the latter is the last line without a digit */
    Span words[LABEL_WORDS];
    Span unread; /* of the line */
    Reading reading;
} Cursor;

static bool is_ignored(const Rules *rules, Span line, Text *scratch) {
    if (rules->ignored_count == 0) {
        return false;
    }
    text_truncate(scratch, 0);
    text_append(scratch, line);
    size_t i = 0;
    while (i < rules->ignored_count &&
           regexec(&rules->ignored[i], text_string(scratch), 0, NULL, 0) != 0) {
        i++;
    }
    return i < rules->ignored_count;
}

static bool has_any(Span text, int (*belongs)(int)) {
    size_t i = 0;
    while (i < text.length && !belongs((unsigned char)text.data[i])) {
        i++;
    }
    return i < text.length;
}

/* The line keeps its newline, so that a missing last one counts. */
static bool next_line(Cursor *cursor, const Rules *rules, Text *scratch) {
    while (cursor->rest.length > 0) {
        Span rest = cursor->rest;
        const char *end = memchr(rest.data, '\n', rest.length);
        Span line = {rest.data, end ? (size_t)(end - rest.data) + 1 : rest.length};
        cursor->rest = (Span){rest.data + line.length, rest.length - line.length};
        cursor->number++;
        if (!is_ignored(rules, (Span){line.data, line.length - (end != NULL)}, scratch)) {
            cursor->heading =
                !has_any(line, isdigit) && has_any(line, isalpha) ? line : cursor->heading;
            cursor->line = line;
            return true;
        }
    }
    return false;
}

static bool parts_cells(char byte) {
    return byte && strchr(" \t\r\n,;|", byte);
}

/* Counts a row's cells that start before `end`, and gives the last of those. */
static size_t cells_before(Span row, const char *end, size_t most, Span *last) {
    size_t count = 0;
    for (size_t i = 0; i < row.length && row.data + i < end && count < most;) {
        size_t start = i;
        while (i < row.length && !parts_cells(row.data[i])) {
            i++;
        }
        if (i > start) {
            *last = (Span){row.data + start, i - start};
            count++;
        }
        i += i == start;
    }
    return count;
}

/* Empty unless the line has as many cells as its heading. */
static Span column_title(const Cursor *cursor) {
    const char *heading_end = cursor->heading.data + cursor->heading.length;
    Span title = {"", 0};
    size_t columns = cells_before(cursor->heading, heading_end, SIZE_MAX, &title);
    if (columns == 0 ||
        cells_before(cursor->line, cursor->rest.data, columns + 1, &title) != columns) {
        return (Span){"", 0};
    }
    size_t column =
        cells_before(cursor->line, cursor->reading.field.text.data + 1, columns, &title);
    cells_before(cursor->heading, heading_end, column, &title);
    return title;
}

static void begin_line(Cursor *cursor) {
    cursor->unread = cursor->line;
    cursor->reading.label = (Span){"", 0};
    memset(cursor->words, 0, sizeof cursor->words);
}

/* A value right after another shares its label. */
static Field advance(Cursor *cursor) {
    Reading *reading = &cursor->reading;
    Span *words = cursor->words;
    reading->field = next_field(&cursor->unread);
    reading->sequel = cursor->unread;
    if (reading->field.kind == FIELD_WORD) {
        memmove(words, words + 1, (LABEL_WORDS - 1) * sizeof *words);
        words[LABEL_WORDS - 1] = reading->field.text;
        while (!words->data) {
            words++;
        }
        reading->label = (Span){words->data, (size_t)(cursor->unread.data - words->data)};
    } else if (has_value(reading->field)) {
        memset(words, 0, sizeof cursor->words);
    }
    return reading->field;
}

/* `place` stands for the line's words so far, so it holds for all lines of that form. */
static bool leave_out(const OutputPair *pair, const Cursor cursors[2], uint64_t place) {
    Rules *rules = pair->rules;
    Span title = column_title(&cursors[0]);
    Reading readings[] = {cursors[0].reading, cursors[1].reading};
    Incidental kind = INCIDENTAL_NONE;
    for (int uses_title = 0; uses_title <= (title.length > 0) && !kind; uses_title++) {
        for (Reading *reading = readings; uses_title && reading < readings + 2; reading++) {
            reading->label = title;
            reading->is_in_table = true;
        }
        kind = incidental_kind(&readings[0]);
        kind = kind == incidental_kind(&readings[1]) ? kind : INCIDENTAL_NONE;
    }
    if (kind && pair->are_plain) {
        map_entry(&rules->varying, place);
    }
    bool is_left_out = kind && (map_find(&rules->varying, place) ||
                                (is_surely_timer(&readings[0]) && is_surely_timer(&readings[1])));
    rules->has_left_out[kind] |= is_left_out;
    if (is_left_out && !rules->first_left_out.text[0]) {
        rules->first_left_out = excerpt_of(cursors[0].line);
    }
    return is_left_out;
}

static bool values_agree(const OutputPair *pair, const Cursor cursors[2], uint64_t place) {
    Field first = cursors[0].reading.field;
    Field second = cursors[1].reading.field;
    bool are_numbers =
        first.kind == second.kind && (first.kind == FIELD_NUMBER || first.kind == FIELD_DURATION);
    /* Most are numbers that differ in their last digits, whose labels need no reading. */
    bool is_result = are_numbers && !pair->are_plain && !map_find(&pair->rules->varying, place) &&
                     are_close(pair->rules, first.value, second.value);
    return (!is_result && has_value(first) && has_value(second) &&
            leave_out(pair, cursors, place)) ||
           (are_numbers && agree_on_numbers(pair, first.value, second.value));
}

static void disagree_on_line(const OutputPair *pair, const Cursor cursors[2], bool has_ended) {
    if (pair->agreement->match != MATCH_DIFFERENT) {
        pair->agreement->line = excerpt_of(has_ended ? span_of("") : cursors[1].line);
    }
    disagree_at(pair, "line", cursors[0].number + has_ended);
}

/* Of lines whose bytes differ. The spaces in a table follow its values' widths. */
static void compare_line(const OutputPair *pair, Cursor cursors[2]) {
    uint64_t place = fingerprint_bytes(0, span_of(pair->name));
    uint64_t line = cursors[0].number;
    bool values_differ = false;
    begin_line(&cursors[0]);
    begin_line(&cursors[1]);
    for (uint64_t index = 1;; index++) {
        Field first = advance(&cursors[0]);
        Field second = advance(&cursors[1]);
        bool are_values = has_value(first) && has_value(second);
        place = fingerprint_bytes(place, has_value(first) ? span_of("0") : first.text);
        if (!first.kind && !second.kind &&
            (values_differ || (pair->rules->tolerance > 0 && agree_on_numbers(pair, 0, 0)))) {
            return;
        }
        if (first.kind && spans_equal(first.text, second.text)) {
            continue;
        }
        values_differ = true;
        if ((are_values && !pair->are_plain && is_unsteady(pair, line, index)) ||
            values_agree(pair, cursors, place)) {
            continue;
        }
        if (!is_unsteady(pair, line, are_values ? index : 0)) {
            disagree_on_line(pair, cursors, false);
        }
        if (!are_values) {
            return;
        }
    }
}

/* Where plain runs have more lines or fewer, nothing can be told from the first that varies on. */
void compare_text_lines(const OutputPair *pair) {
    const uint64_t onwards = UINT64_MAX;
    Cursor cursors[] = {
        {.rest = pair->first.bytes, .heading = {"", 0}, .reading.run = pair->first.run},
        {.rest = pair->second.bytes, .heading = {"", 0}, .reading.run = pair->second.run}};
    Text scratch = {0};
    uint64_t first_varying = 0;
    for (bool goes_on = true;
         goes_on && (pair->are_plain || pair->agreement->match != MATCH_DIFFERENT);) {
        bool has_first = next_line(&cursors[0], pair->rules, &scratch);
        bool has_second = next_line(&cursors[1], pair->rules, &scratch);
        uint64_t line = cursors[0].number + !has_first;
        bool differs = has_first != has_second || !spans_equal(cursors[0].line, cursors[1].line);
        first_varying = first_varying == 0 && differs ? line : first_varying;
        goes_on = has_first && has_second;
        if (!pair->are_plain && is_unsteady(pair, line, onwards)) {
            break;
        }
        if (has_first != has_second) {
            is_unsteady(pair, first_varying, onwards);
            disagree_on_line(pair, cursors, !has_first);
        } else if (goes_on && differs && (pair->are_plain || !is_unsteady(pair, line, 0))) {
            compare_line(pair, cursors);
        }
    }
    text_free(&scratch);
}
