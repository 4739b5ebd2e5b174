#include "core/cache/totals.h"

#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

int totals_create(void) {
    const CacheTotals totals = {.mark = TOTALS_MARK};
    int file = memfd_create("opscope-totals", MFD_CLOEXEC);
    if (file >= 0 && write(file, &totals, sizeof totals) != sizeof totals) {
        close(file);
        return -1;
    }
    return file;
}

static void add_count(Text *line, uint64_t count) {
    char digits[32];
    char *start = digits + sizeof digits;
    for (int place = 0; place == 0 || count > 0; place++, count /= 10) {
        if (place > 0 && place % 3 == 0) {
            *--start = ',';
        }
        *--start = (char)('0' + count % 10);
    }
    text_append(line, (Span){start, (size_t)(digits + sizeof digits - start)});
}

/* With one decimal below ten units. */
static void add_amount(Text *line, uint64_t amount, uint64_t unit, const char *name) {
    uint64_t tenths = (uint64_t)((__uint128_t)amount * 10 / unit);
    add_count(line, tenths / 10);
    if (tenths < 100) {
        text_add(line, ".");
        add_count(line, tenths % 10);
    }
    text_add(line, name);
}

static void add_calls(Text *line, uint64_t calls) {
    add_count(line, calls);
    text_add(line, calls == 1 ? " call" : " calls");
}

uint64_t totals_served(const CacheTotals *totals) {
    uint64_t calls = totals->served;
    for (size_t i = 0; i < FASTER_STRIPES; i++) {
        calls += totals->faster[i].calls;
    }
    return calls;
}

static void add_service(const CacheTotals *totals, Text *line) {
    uint64_t calls = totals_served(totals);
    const uint64_t parts[] = {totals->served_in_part, calls - totals->served};
    text_add(line, "served ");
    add_calls(line, calls);
    for (size_t i = 0; i < 2; i++) {
        if (parts[i] > 0) {
            text_add(line, i > 0 && parts[0] > 0 ? ", " : " (");
            add_count(line, parts[i]);
            text_add(line, i == 0 ? " in part" : " by a faster way");
        }
    }
    text_add(line, parts[0] + parts[1] > 0 ? ")" : "");
}

static void add_saving(const CacheTotals *totals, Text *line) {
    const int64_t second = 1000000000;
    int64_t saved = totals->saved_ns;
    for (size_t i = 0; i < FASTER_STRIPES; i++) {
        saved += (int64_t)totals->faster[i].saved_ns;
    }
    if (saved < second / 10000) {
        text_add(line, ", saved no time");
    } else {
        text_add(line, ", saved about ");
        add_amount(line, (uint64_t)saved, saved < second ? second / 1000 : second,
                   saved < second ? " ms" : " s");
    }
}

void totals_describe(const CacheTotals *totals, bool estimates_saving, Text *line) {
    if (totals->verified > 0) {
        text_add(line, "verified ");
        add_calls(line, totals->verified);
        text_add(line, ", of which ");
        add_count(line, totals->different);
        text_add(line, " differed");
    } else {
        add_service(totals, line);
        if (estimates_saving) {
            add_saving(totals, line);
        }
    }
    uint64_t bytes = totals->most_bytes;
    bool is_small = bytes < 1 << 20;
    text_add(line, ", and used ");
    add_amount(line, bytes, is_small ? 1 << 10 : 1 << 20, is_small ? " KiB" : " MiB");
    text_add(line, totals->processes > 1 ? " of memory at most in a process" : " of memory");
}
