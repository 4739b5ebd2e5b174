/* Mines every prefix of standard input, from the empty one to the whole, and prints a line for
 * each: "CALLS FLOPS complete", "CALLS FLOPS incomplete" or "error: MESSAGE". */
#include "miner/findings/derive.h"
#include "miner/findings/findings.h"
#include "tests/fuzz/load_bytes.h"

#include <inttypes.h>
#include <stdio.h>

static void report(Span prefix) {
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    Error error;
    if (load_bytes(prefix, &mining, &error)) {
        Findings findings;
        mining_finish(&mining);
        findings_derive(&mining, &findings);
        printf("%" PRIu64 " %s %s\n", findings.calls, total_digits(findings.flops).text,
               findings.complete ? "complete" : "incomplete");
        findings_free(&findings);
    } else {
        printf("error: %s\n", error.message);
    }
    mining_free(&mining);
}

int main(void) {
    static char content[1 << 20];
    size_t size = fread(content, 1, sizeof content, stdin);
    for (size_t length = 0; length <= size; length++) {
        report((Span){content, length});
    }
    return 0;
}
