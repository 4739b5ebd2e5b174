#include "miner/report/sections.h"

#include "core/trace/frame_names.h"
#include "miner/advice/advice.h"

#include <inttypes.h>

void add_line_name(Prose *prose, const Frame *frame) {
    Text name = {0};
    if (frame && frame->offset > 0 && frame->function[0]) {
        frame_add_procedure(frame, &name);
    } else if (frame) {
        frame_add_short_name(frame, &name);
    }
    prose_add(prose, STYLE_NAME, "%s", name.length > 0 ? text_string(&name) : "(unknown caller)");
    text_free(&name);
}

Prose *add_site_name(Prose *prose, const Finding *finding) {
    const char *label = finding->site->label;
    prose_add(prose, STYLE_NAME, "%s", finding->name);
    prose_add(prose, STYLE_CODE, "  [%s%s%s]", routine_name(finding->site->routine),
              label[0] ? " " : "", label);
    return prose;
}

static void add_line(Prose *prose, Style style, const Text *sentence) {
    if (sentence->length > 0) {
        prose_break(prose);
        prose_add(prose, style, "%s", text_string(sentence));
    }
}

void add_advice(Prose *prose, const Finding *finding) {
    Advice advice = advise_site(finding);
    prose_add(prose, STYLE_PLAIN, "%s (%s", verdict_name(finding->verdict),
              KINDS[finding->kind].name);
    if (finding->estimated) {
        prose_add(prose, STYLE_PLAIN, ", estimated, %s reusable",
                  show_range(finding->reusable_low, finding->reusable_high).text);
    }
    prose_add(prose, STYLE_PLAIN, "%s): %s", finding->witnessed ? ", witnessed" : "",
              text_string(&advice.evidence));
    if (finding->seconds_saved > 0) {
        prose_add(prose, STYLE_PLAIN, "; %s at stake", show_seconds(finding->seconds_saved).text);
    }
    add_line(prose, STYLE_PLAIN, &advice.remedy);
    add_line(prose, STYLE_WARNING, &advice.warning);
    advice_free(&advice);
}

Digits show_side(const CountRecord *calls, size_t index) {
    Shape shape = calls->shape;
    Digits shown;
    (void)snprintf(shown.text, sizeof shown.text, "%s%" PRIu64,
                   calls->varying >> index & 1 ? "~" : "", *shape_side(&shape, index));
    return shown;
}

void add_shape_cells(Document *document, const CountRecord *calls) {
    for (size_t i = 0; i < SHAPE_SIDES; i++) {
        document_put(document, "%s", show_side(calls, i).text);
    }
    document_put(document, "%s", show_count(calls->calls).text);
    document_put(document, "%s", show_flops((double)calls->flops).text);
}
