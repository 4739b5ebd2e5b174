/* GitHub Actions' workflow commands, which become annotations on a pull request. */
#include "core/trace/frame_names.h"
#include "miner/check/output_formats.h"
#include "miner/files/summary/checkout.h"
#include "miner/findings/names.h"

#include <inttypes.h>
#include <stdlib.h>

/* Printable text has no line break, so with `special` escaped it cannot leave its field. */
static void write_escaped(const char *text, const char *special, FILE *out) {
    char *printable = printable_copy(text);
    for (const char *at = printable; *at; at++) {
        (void)fprintf(out, strchr(special, *at) ? "%%%02X" : "%c", *at);
    }
    free(printable);
}

static void write_place(const Frame *frame, FILE *out) {
    Text file = {0};
    if (!add_checkout_path(frame->file, &file)) {
        text_add(&file, frame->file);
    }
    (void)fputs("file=", out);
    write_escaped(text_string(&file), "%:,", out);
    (void)fprintf(out, ",line=%" PRIu64 ",", frame->line);
    text_free(&file);
}

/* `frame` may be NULL. */
static void annotate(const char *level, const Frame *frame, const char *message, FILE *out) {
    (void)fprintf(out, "::%s ", level);
    if (frame && frame_is_users(frame)) {
        write_place(frame, out);
    }
    (void)fputs("title=opscope-check::", out);
    write_escaped(message, "%", out);
    (void)fputc('\n', out);
}

static void annotate_cause(const Ruling *ruling, const Cause *cause, FILE *out) {
    const Finding *current = cause->change->sides[SIDE_CURRENT];
    char *change = phrase_change(cause->change);
    char *advice = phrase_advice(cause->change);
    Text message = {0};
    text_format(&message, "--%s: %s at ", limit_option(ruling->limit),
                show_cause(ruling, cause).text);
    add_site_title(latest_finding(cause->change), &message);
    text_format(&message, " (%s).%s%s", change, advice[0] ? " " : "", advice);
    annotate(ruling->status == STATUS_FAILED ? "error" : "warning",
             current ? stack_headline_frame(&current->site->stack) : NULL, text_string(&message),
             out);
    text_free(&message);
    free(change);
    free(advice);
}

/* One notice, since GitHub shows only ten of each level for a step. */
static void annotate_changes(const Comparison *comparison, ChangeKind kind, size_t top, FILE *out) {
    Text message = {0};
    size_t shown = 0;
    text_format(&message, "%s: ", change_heading(kind));
    for (size_t i = 0; i < comparison->count && shown < top; i++) {
        if (comparison->changes[i].kind == kind) {
            text_add(&message, shown++ > 0 ? "; " : "");
            add_site_title(latest_finding(&comparison->changes[i]), &message);
        }
    }
    if (comparison->kind_counts[kind] > shown) {
        text_format(&message, "; and %zu more", comparison->kind_counts[kind] - shown);
    }
    if (shown > 0) {
        annotate("notice", NULL, text_string(&message), out);
    }
    text_free(&message);
}

void write_check_github(const Judgement *judgement, size_t top, FILE *out) {
    const Ruling *end = judgement->rulings + judgement->ruling_count;
    for (size_t i = 0; i < judgement->problems.count; i++) {
        annotate("error", NULL, judgement->problems.items[i], out);
    }
    for (const Ruling *ruling = judgement->rulings; ruling < end; ruling++) {
        if (ruling->status != STATUS_PASSED) {
            annotate("error", NULL, ruling->sentence, out);
        }
    }
    for (const Ruling *ruling = judgement->rulings; ruling < end; ruling++) {
        for (size_t i = 0; i < shown_causes(ruling, top); i++) {
            annotate_cause(ruling, &ruling->causes[i], out);
        }
    }
    for (size_t i = 0; i < judgement->notes.count; i++) {
        annotate("warning", NULL, judgement->notes.items[i], out);
    }
    for (ChangeKind kind = 0; kind < CHANGE_NONE; kind++) {
        annotate_changes(&judgement->comparison, kind, top, out);
    }
    char *verdict = phrase_verdict(judgement);
    (void)fprintf(out, "%s\n", verdict);
    free(verdict);
}
