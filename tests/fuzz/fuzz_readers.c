/* The libFuzzer target: any bytes through the readers, then the findings and a renderer. Besides
 * what the sanitizers catch, it aborts where an error is empty or a report is not plain text. */
#include "miner/findings/derive.h"
#include "miner/report/report.h"
#include "tests/fuzz/load_bytes.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require_plain_text(const char *report, size_t length) {
    for (const char *at = report; at < report + length;) {
        size_t step = *at == '\n' ? 1 : printable_length(at);
        if (step == 0) {
            abort();
        }
        at += step;
    }
}

/* The input's size picks the format, which leaves its bytes free to be an ordinary file. */
static void render(const Findings *findings, size_t choice) {
    static const struct {
        Renderer *render;
        bool is_plain; /* JSON may hold DEL and the C1 controls as they are */
    } formats[] = {{render_text, true},     {render_json, false}, {render_csv, true},
                   {render_markdown, true}, {render_html, false}, {render_folded, true}};
    const size_t count = sizeof formats / sizeof *formats;
    ReportOptions options = {.topic = (Topic)(choice / count % (TOPIC_ALL + 1)),
                             .site = choice % 7 == 0 ? "gemm" : NULL};
    char *report = NULL;
    size_t length = 0;
    FILE *out = checked(open_memstream(&report, &length));
    formats[choice % count].render(findings, &options, out);
    (void)fclose(out);
    if (formats[choice % count].is_plain) {
        require_plain_text(report, length);
    }
    free(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    Error error = {""};
    if (load_bytes((Span){(const char *)data, size}, &mining, &error)) {
        Findings findings;
        mining_finish(&mining);
        findings_derive(&mining, &findings);
        render(&findings, size);
        findings_free(&findings);
    } else if (!error.message[0]) {
        abort();
    }
    mining_free(&mining);
    return 0;
}
