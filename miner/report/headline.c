#include "miner/report/headline.h"

#include "miner/base/units.h"
#include "miner/report/report.h"

static const double LITTLE_SEEN = 0.2, LITTLE_SAVED = 0.05;

static const char *const UNSEEN = "opscope does not look into sparse and GPU libraries, or oneDNN.";

char *phrase_cost_headline(const Findings *findings) {
    Text text = {0};
    if (findings->calls == 0) {
        text_add(&text, "No BLAS call was recorded");
    } else if (findings->coverage == 0) {
        text_add(&text, "Reuse was not measured");
    } else if (findings->exact_savings > 0) {
        text_format(&text, "%s%s of the %s can be saved exactly",
                    findings->estimated ? "An estimated " : "",
                    show_share(findings->exact_savings).text, cost_name(findings));
    } else {
        text_add(&text, "No exact saving found");
    }
    return text_release(&text);
}

static bool has_exact_targets(const Findings *findings) {
    for (size_t i = 0; i < findings->target_count; i++) {
        if (!findings->targets[i].condition && !KINDS[findings->targets[i].kind].is_cause) {
            return true;
        }
    }
    return false;
}

bool has_prediction(const Findings *findings) {
    return findings->calls > 0 && findings->coverage > 0 && !isnan(findings->program.seconds);
}

bool promises_much(const Findings *findings) {
    return findings->program.saved_share >= LITTLE_SAVED &&
           findings->program.seen_share >= LITTLE_SEEN;
}

char *phrase_headline(const Findings *findings) {
    Text text = {0};
    const Program *program = &findings->program;
    if (!has_prediction(findings)) {
        return phrase_cost_headline(findings);
    }
    if (promises_much(findings)) {
        text_format(&text, "Without its needless work, the program can run about %s times as fast",
                    show_speedup(program->saved_share).text);
    } else if (program->seen_share < LITTLE_SEEN) {
        text_format(&text, "Little of this run was seen: %s of its time",
                    show_share(program->seen_share).text);
    } else if (has_exact_targets(findings)) {
        text_format(&text, "Little is at stake: %s of the run",
                    show_share(program->saved_share).text);
    } else {
        text_add(&text, "No exact saving found");
    }
    return text_release(&text);
}

char *phrase_prediction(const Findings *findings) {
    Text text = {0};
    const Program *program = &findings->program;
    text_format(&text, "It ran for %s, and the linear algebra that was seen took %s of that.",
                show_seconds(program->seconds).text, show_share(program->seen_share).text);
    if (has_exact_targets(findings)) {
        text_format(&text, " Exact edits save %s of the run.",
                    show_share(program->saved_share).text);
    } else if (program->seen_share < LITTLE_SEEN) {
        text_add(&text, " No exact saving found.");
    }
    if (!promises_much(findings)) {
        text_format(&text, " %s", UNSEEN);
    }
    return text_release(&text);
}

char *phrase_totals(const Findings *findings, bool as_sentence) {
    Text text = {0};
    text_format(&text, "%s at %s: %s", show_counted(findings->calls, "BLAS call").text,
                show_counted(findings->site_count, "site").text,
                show_flops((double)findings->flops).text);
    if (findings->seconds > 0) {
        text_format(&text, " in %s", show_seconds(findings->seconds).text);
    }
    if (as_sentence && findings->seconds_saved > 0) {
        text_format(&text, ", of which about %s can be saved",
                    show_seconds(findings->seconds_saved).text);
    }
    text_add(&text, as_sentence ? "." : "");
    return text_release(&text);
}
