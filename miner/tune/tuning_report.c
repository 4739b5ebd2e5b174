#include "miner/tune/tuning_report.h"

#include "miner/base/json_values.h"
#include "miner/base/units.h"
#include "miner/document/renderers.h"
#include "miner/trial/series_words.h"

#include <stdlib.h>

static const char *const RESULT_NAMES[] = {"same",      "close",     "not-compared",
                                           "different", "cut-short", "failed"};

static void add_result(Prose *cell, const TrialRow *row) {
    static const char *const WORDS[] = {"the same",  "within",    "not compared",
                                        "different", "cut short", "failed"};
    Style style = may_win(row) ? STYLE_PLAIN : STYLE_WARNING;
    prose_add(cell, style, "%s", WORDS[row->result]);
    if (row->result == RESULT_CLOSE) {
        prose_add(cell, style, " %.1e", row->agreement.largest);
    }
}

/* Empty but for a row that failed or differs. The caller frees it. */
static char *describe_fault(const TrialRow *row) {
    if (row->result == RESULT_FAILED) {
        return format_string("it ends with %s", show_status(row->status).text);
    }
    return row->result == RESULT_DIFFERENT ? describe_difference(&row->agreement) : copy_string("");
}

static bool any_row(const Tuning *tuning, TrialResult result) {
    size_t i = 0;
    while (i < tuning->row_count && tuning->rows[i]->result != result) {
        i++;
    }
    return i < tuning->row_count;
}

static void note_comparison(const Tuning *tuning, StringSet *notes) {
    if (tuning->series->steadiness.match == MATCH_DIFFERENT) {
        char *cause = describe_unsteadiness(tuning->series);
        add_note(notes, "The results were not compared, or only in part: %s", cause);
        free(cause);
    } else if (any_row(tuning, RESULT_NOT_COMPARED)) {
        add_note(notes, "Where it printed the same characters in another order, as several "
                        "processes can, the results were not compared.");
    }
    if (any_row(tuning, RESULT_DIFFERENT)) {
        add_note(notes,
                 "A setting with different results cannot win. If those differences do not "
                 "matter, give --tolerance or --ignore, or for residuals --negligible 1e-9.");
    }
    note_omissions(tuning->series, notes);
}

static StringSet list_notes(const Tuning *tuning) {
    StringSet notes = {0};
    if (tuning->row_count > 0) {
        note_comparison(tuning, &notes);
    }
    if (tuning->untried > 0) {
        add_note(&notes, "The budget left %s untried; --budget gives it more.",
                 show_counted(tuning->untried, "setting").text);
    }
    if (winning_setup(tuning).choices[KNOB_MALLOC]) {
        add_note(&notes, "With those thresholds, malloc keeps up to 1 GiB of freed memory.");
    }
    if (tuning->package_advice) {
        add_note(&notes, "%s", tuning->package_advice);
    }
    return notes;
}

enum { SETTINGS_AT = 35 };

static const TableColumn ROW_COLUMNS[] = {
    {"Time", .gap = 2, .width = 9},
    {"Runs", .gap = 2, .width = 4},
    {"Results", .gap = 2, .width = -14},
    {"Settings", STYLE_NAME, .at = SETTINGS_AT},
    {.style = STYLE_DIM, .below = true, .at = SETTINGS_AT},
};
static const TableLayout ROWS = {COLUMNS(ROW_COLUMNS), .has_header = true};

static void add_row(Document *document, const TrialRow *row, bool is_plain) {
    document_put(document, "%s%s", row->result == RESULT_CUT_SHORT ? "> " : "",
                 show_seconds(timings_median(&row->timings)).text);
    document_put(document, "%zu", row->timings.count);
    Prose *result = document_cell(document);
    if (!is_plain) {
        add_result(result, row);
    }
    prose_take(document_cell(document), STYLE_NAME,
               is_plain ? copy_string("plain") : setup_prefix(&row->setup, true));
    prose_take(document_cell(document), STYLE_DIM, describe_fault(row));
}

static void add_next_step(Prose *line, const Tuning *tuning) {
    const double least_speedup = 1.3;
    const TrialRow *fastest = NULL;
    double seconds = timings_least(&tuning->plain) / least_speedup;
    for (size_t i = 0; i < tuning->row_count; i++) {
        const TrialRow *row = tuning->rows[i];
        if (row->result <= RESULT_DIFFERENT && timings_median(&row->timings) < seconds) {
            seconds = timings_median(&row->timings);
            fastest = row;
        }
    }
    if (!fastest) {
        prose_add(line, STYLE_PLAIN, " Run it as it is.");
        return;
    }
    char *prefix = setup_prefix(&fastest->setup, true);
    prose_add(line, STYLE_PLAIN, " But look at the results %s%s, which took %s for %s.",
              starts_with(prefix, "with ") ? "" : "of ", prefix, show_seconds(seconds).text,
              show_seconds(timings_median(&tuning->plain)).text);
    free(prefix);
}

static void add_verdict(Prose *line, const Tuning *tuning) {
    Gain gain = tuning->gain;
    if (tuning->outcome == OUTCOME_WON) {
        prose_add(line, STYLE_GOOD, "It runs %.2f times as fast", gain.speedup);
        prose_add(line, STYLE_PLAIN,
                  " (%.2f to %.2f, from %zu fresh pairs of runs) with:", gain.low, gain.high,
                  tuning->pairs);
    } else if (tuning->outcome == OUTCOME_WITHIN_NOISE) {
        prose_add(line, STYLE_BOLD, "No setting is faster by more than the noise.");
        prose_add(line, STYLE_PLAIN,
                  " In %zu fresh pairs of runs, the best was %.2f times as fast (%.2f to %.2f).",
                  tuning->pairs, gain.speedup, gain.low, gain.high);
    } else if (tuning->outcome == OUTCOME_UNCONFIRMED) {
        prose_add(line, STYLE_BOLD, "No gain is confirmed.");
        prose_add(line, STYLE_PLAIN,
                  " The budget had no room for fresh runs of the best; --budget gives it more.");
    } else if (tuning->row_count > 0) {
        prose_add(line, STYLE_BOLD, "No setting that was tried is faster%s.",
                  any_row(tuning, RESULT_DIFFERENT) ? " with the same results" : "");
        add_next_step(line, tuning);
    } else {
        prose_add(line, STYLE_BOLD, "%s",
                  tuning->untried > 0
                      ? "No setting was tried."
                      : "Nothing that it did depends on a setting. Run it as it is.");
    }
}

void write_tuning_text(const Tuning *tuning, FILE *out) {
    Document document = {0};
    document_table(&document, &ROWS, SIZE_MAX);
    add_row(&document, &(TrialRow){.timings = tuning->plain}, true);
    for (size_t i = 0; i < tuning->row_count; i++) {
        add_row(&document, tuning->rows[i], false);
    }
    StringSet notes = list_notes(tuning);
    document_notes(&document, &notes);
    string_set_free(&notes);
    add_verdict(document_paragraph(&document), tuning);
    write_as_text(&document, wants_colour(out), out);
    /* A document would wrap it. */
    if (tuning->outcome == OUTCOME_WON) {
        char *command = setup_command(&tuning->best->setup, tuning->series->trial.command);
        (void)fprintf(out, "%s\n", command);
        free(command);
    }
}

static json_t *settings_json(const Setup *setup) {
    json_t *object = json_object();
    StringSet variables = setup_variables(setup);
    for (size_t i = 0; i < variables.count; i++) {
        char *value = variables.items[i];
        const char *name = strsep(&value, "=");
        json_put(object, name, json_text(value));
    }
    string_set_free(&variables);
    return object;
}

static json_t *row_json(const TrialRow *row) {
    json_t *object = json_object();
    char *fault = describe_fault(row);
    json_put(object, "settings", settings_json(&row->setup));
    json_put(object, "seconds", json_figure(timings_median(&row->timings)));
    json_put(object, "runs", json_count(row->timings.count));
    json_put(object, "result", json_text(RESULT_NAMES[row->result]));
    json_put(object, "largest_difference",
             json_figure(row->result <= RESULT_CLOSE ? row->agreement.largest : NAN));
    json_put(object, "detail", json_text_or_null(fault));
    free(fault);
    return object;
}

void write_tuning_json(const Tuning *tuning, FILE *out) {
    Setup winner = winning_setup(tuning);
    char *command = setup_command(&winner, tuning->series->trial.command);
    json_t *trials = json_array();
    for (size_t i = 0; i < tuning->row_count; i++) {
        json_push(trials, row_json(tuning->rows[i]));
    }
    StringSet notes = list_notes(tuning);
    json_t *document = json_object();
    json_put(document, "speedup",
             json_figure(tuning->outcome == OUTCOME_WON ? tuning->gain.speedup : 1));
    json_put(document, "speedup_range",
             tuning->outcome == OUTCOME_WON ? json_pack("[ff]", tuning->gain.low, tuning->gain.high)
                                            : json_null());
    json_put(document, "settings", settings_json(&winner));
    json_put(document, "command", json_text(command));
    json_put(document, "plain_seconds", json_figure(timings_median(&tuning->plain)));
    json_put(document, "trials", trials);
    json_put(document, "notes", json_texts(&notes));
    string_set_free(&notes);
    free(command);
    json_print(document, out);
}

void write_environment_file(const Tuning *tuning, FILE *out) {
    Setup winner = winning_setup(tuning);
    StringSet variables = setup_variables(&winner);
    for (size_t i = 0; i < variables.count; i++) {
        (void)fprintf(out, "%s\n", variables.items[i]);
    }
    string_set_free(&variables);
}
