// The process's own peak of resident memory. ru_maxrss starts from that of whoever started it.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline long peak_kibibytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    char line[256] = "";
    while (strncmp(line, "VmHWM:", strlen("VmHWM:")) != 0) {
        if (!status || !fgets(line, sizeof line, status)) {
            abort();
        }
    }
    fclose(status);
    return strtol(line + strlen("VmHWM:"), NULL, 10);
}
