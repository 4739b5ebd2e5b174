#include "miner/base/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

Quantity show_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    Quantity shown = {{0}};
    char *out = shown.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = digits[i];
    }
    return shown;
}

/* Three significant digits in the largest unit that fits. */
static Quantity show_scaled(double value, double step, const char *const *units) {
    while (value >= step - 0.5 && units[1]) {
        value /= step;
        units++;
    }
    Quantity shown;
    (void)snprintf(shown.text, sizeof shown.text, value < 999.5 ? "%.3g %s" : "%.0f %s", value,
                   *units);
    return shown;
}

Quantity show_flops(double flops) {
    static const char *const units[] = {"FLOP",  "kFLOP", "MFLOP", "GFLOP", "TFLOP",
                                        "PFLOP", "EFLOP", "ZFLOP", "YFLOP", NULL};
    return show_scaled(flops, 1000, units);
}

Quantity show_bytes(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", NULL};
    return show_scaled(bytes, 1024, units);
}

Quantity show_seconds(double seconds) {
    static const char *const units[] = {"ns", "us", "ms", "s", NULL};
    return show_scaled(seconds * 1e9, 1000, units);
}

Quantity show_share(double share) {
    double percent = 100 * share;
    Quantity shown;
    if (percent > 0 && percent < 0.05) {
        return (Quantity){"<0.1%"};
    }
    if (percent >= 99.95 && percent < 100 - 1e-9) {
        return (Quantity){">99.9%"};
    }
    int decimals = (percent > 0 && percent < 9.95) || (percent >= 99.5 && percent < 99.95);
    (void)snprintf(shown.text, sizeof shown.text, "%.*f%%", decimals, percent);
    return shown;
}

Quantity show_speedup(double saved_share) {
    Quantity shown;
    double speedup = 1 / (1 - saved_share);
    (void)snprintf(shown.text, sizeof shown.text, "%.*f", (speedup < 2) + (speedup < 10), speedup);
    return shown;
}

Quantity show_range(double low, double high) {
    Quantity from = show_share(low);
    Quantity to = show_share(high);
    Quantity range = from;
    if (strcmp(from.text, to.text) != 0) {
        (void)snprintf(range.text, sizeof range.text, "%.16s to %.16s", from.text, to.text);
    }
    return range;
}

Quantity show_counted(uint64_t count, const char *noun) {
    Quantity shown;
    (void)snprintf(shown.text, sizeof shown.text, "%.26s %.11s%.1s", show_count(count).text, noun,
                   plural(count));
    return shown;
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
