#include "miner/run/run_traces.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/files/launcher.h"
#include "core/files/trace_file.h"
#include "core/files/unwritten.h"
#include "miner/base/memory.h"
#include "miner/run/launch.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A glob for the trace and for the names that the shim derives from it: for a rank, or because
 * the path was taken. */
static void add_trace_pattern(const char *path, Text *pattern) {
    const char *dot = strrchr(base_name(path), '.');
    for (const char *at = path; *at; at++) {
        if (at[0] == '%' && at[1]) {
            text_add(pattern, "*");
            at++;
        } else {
            text_format(pattern, "%s%s%c", at == dot ? "*" : "", strchr("*?[\\", *at) ? "\\" : "",
                        *at);
        }
    }
    text_add(pattern, dot ? "" : "*");
}

static glob_t find_traces(void) {
    Text pattern = {0};
    add_trace_pattern(variable_or_empty("OPSCOPE_TRACE"), &pattern);
    glob_t found = {0};
    glob(text_string(&pattern), GLOB_NOSORT, NULL, &found);
    text_free(&pattern);
    return found;
}

/* Changes when the file is written, and not when it is renamed. */
static uint64_t stamp_of(const char *path) {
    struct stat file = {0};
    stat(path, &file);
    return nonzero(mix(mix(file.st_ino, (uint64_t)file.st_size),
                       mix((uint64_t)file.st_mtim.tv_sec, (uint64_t)file.st_mtim.tv_nsec)));
}

Map look_at_traces(void) {
    Map stamps = {0};
    glob_t found = find_traces();
    for (size_t i = 0; i < found.gl_pathc; i++) {
        map_entry(&stamps, stamp_of(found.gl_pathv[i]));
    }
    globfree(&found);
    return stamps;
}

/* -1 for any other file. */
static int open_trace(const char *path, TraceHead *head) {
    struct stat file;
    int descriptor = stat(path, &file) == 0 && S_ISREG(file.st_mode)
                         ? open(path, O_RDWR | O_APPEND | O_CLOEXEC)
                         : -1;
    *head = trace_head(descriptor);
    if (descriptor >= 0 && !head->is_trace) {
        close(descriptor);
    }
    return head->is_trace ? descriptor : -1;
}

static bool is_named(const char *path, const char *rank) {
    Text name = {0};
    add_trace_path(&name, (TraceName){variable_or_empty("OPSCOPE_TRACE"), "", rank, "", 0});
    bool same = strcmp(path, text_string(&name)) == 0;
    text_free(&name);
    return same;
}

static bool is_of_some_rank(const char *path) {
    bool found = false;
    for (const char *at = path; *at && !found; at++) {
        char rank[RANK_BYTES] = "";
        size_t length = strspn(at, "0123456789");
        memcpy(rank, at, length < sizeof rank ? length : 0);
        found = rank[0] && is_named(path, rank);
    }
    return found;
}

static void settle(const char *path, bool is_stale) {
    TraceHead head;
    int descriptor = open_trace(path, &head);
    if (descriptor < 0) {
        return;
    }
    rescue_unwritten_rows(path, descriptor, write);
    /* Commands that share an OPSCOPE_RUN share a trace. */
    if (is_stale && head.run != fingerprint_bytes(0, span_of(variable_or_empty("OPSCOPE_RUN"))) &&
        !trace_has_writers(descriptor)) {
        (void)fprintf(stderr, "opscope-record: %s is an earlier run's trace%s.\n", path,
                      trace_set_aside(path) ? ", and now has the ending .old" : "");
    }
    close(descriptor);
}

bool settle_traces(Map *before) {
    Launch launch = read_launch(variable_or_empty);
    glob_t found = find_traces();
    bool recorded = false;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        recorded |= !map_find(before, stamp_of(found.gl_pathv[i]));
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        bool is_written = !map_find(before, stamp_of(path));
        if (is_written || is_named(path, launch.rank) ||
            (!recorded && !launch.rank[0] && is_of_some_rank(path))) {
            settle(path, !is_written);
        }
    }
    globfree(&found);
    map_free(before);
    return recorded;
}
