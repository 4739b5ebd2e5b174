#include "miner/report/headline.h"

#include "miner/base/units.h"
#include "miner/report/report.h"

void add_headline(Text *text, const Findings *findings) {
    if (findings->calls == 0) {
        text_add(text, "No BLAS call was recorded");
    } else if (findings->coverage == 0) {
        text_add(text, "Reuse was not measured");
    } else if (findings->exact_savings > 0) {
        text_format(text, "%s%s of the %s can be saved exactly",
                    findings->estimated ? "An estimated " : "",
                    show_share(findings->exact_savings).text, cost_name(findings));
    } else {
        text_add(text, "No exact saving found");
    }
}

void add_totals(Text *text, const Findings *findings) {
    text_format(text, "%s BLAS call%s", show_count(findings->calls).text, plural(findings->calls));
    text_format(text, " at %s site%s", show_count(findings->site_count).text,
                plural(findings->site_count));
    text_format(text, ": %s", show_flops((double)findings->flops).text);
    if (findings->seconds > 0) {
        text_format(text, " in %s", show_seconds(findings->seconds).text);
    }
    if (findings->seconds_saved > 0) {
        text_format(text, ", of which about %s can be saved",
                    show_seconds(findings->seconds_saved).text);
    }
    text_add(text, ".");
}
