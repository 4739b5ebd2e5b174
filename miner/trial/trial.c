#include "miner/trial/trial.h"

#include "core/base/clock.h"
#include "miner/base/memory.h"
#include "miner/base/units.h"
#include "miner/trial/capture.h"
#include "miner/trial/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool was_written(const struct stat *before, const struct stat *after) {
    return before->st_ino != after->st_ino || before->st_ctim.tv_sec != after->st_ctim.tv_sec ||
           before->st_ctim.tv_nsec != after->st_ctim.tv_nsec;
}

/* A file that an earlier run left proves nothing. */
static bool copy_if_written(const char *path, const struct stat *before, FILE **copy,
                            Error *error) {
    struct stat after;
    if (stat(path, &after) != 0 || !was_written(before, &after)) {
        return true;
    }
    if (!S_ISREG(after.st_mode)) {
        return fail(error, "cannot compare %s: it is not a regular file", path);
    }
    if (!(*copy = temporary_file(error))) {
        return false;
    }
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t sent = file;
    while (file >= 0 && (sent = sendfile(fileno(*copy), file, NULL, 1 << 30)) > 0) {
    }
    bool copied = sent == 0 || fail(error, "cannot copy %s: %s", path, strerror(errno));
    if (file >= 0) {
        close(file);
    }
    return copied;
}

static bool run_quietly(const Trial *trial, bool shows_errors, TrialRun *run, Error *error) {
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0) {
        return fail(error, "cannot open /dev/null: %s", strerror(errno));
    }
    Capture output;
    if (!capture_start(&output, fileno(run->copies[0]), error)) {
        close(nothing);
        return false;
    }
    run->child.streams[STDOUT_FILENO] = output.inlet;
    run->child.streams[STDERR_FILENO] = shows_errors ? 0 : nothing;
    bool ran = repeated_input_begin(trial->input, error);
    uint64_t start = clock_ns();
    ran = ran && run_child(&run->child, error);
    run->seconds = (double)(clock_ns() - start) / 1e9;
    close(nothing);
    ran &= capture_finish(&output, error);
    return repeated_input_end(trial->input, &run->has_waited, error) && ran;
}

bool run_trial(const Trial *trial, char *const *environment, bool shows_errors, TrialRun *run,
               Error *error) {
    *run = (TrialRun){.child = {.command = trial->command, .environment = environment},
                      .copies = allocate(trial->file_count + 1, sizeof(FILE *)),
                      .copy_count = trial->file_count + 1};
    struct stat *before = allocate(trial->file_count + 1, sizeof *before);
    for (size_t i = 0; i < trial->file_count; i++) {
        stat(trial->files[i], &before[i]);
    }
    /* File times move in ticks of up to 10 ms. */
    usleep(trial->file_count > 0 ? 10000 : 0);
    bool ran =
        (run->copies[0] = temporary_file(error)) && run_quietly(trial, shows_errors, run, error);
    for (size_t i = 0; ran && i < trial->file_count; i++) {
        ran = copy_if_written(trial->files[i], &before[i], &run->copies[i + 1], error);
    }
    free(before);
    return ran;
}

/* The line of the first byte that differs, or 0. */
static uint64_t first_difference(FILE *first, FILE *second) {
    (void)fseek(first, 0, SEEK_SET);
    (void)fseek(second, 0, SEEK_SET);
    uint64_t line = 1;
    for (int byte; (byte = getc_unlocked(first)) == getc_unlocked(second); line += byte == '\n') {
        if (byte == EOF) {
            return 0;
        }
    }
    return line;
}

bool trial_runs_differ(const Trial *trial, const TrialRun *first, const TrialRun *second,
                       Text *where) {
    if (first->child.status != second->child.status) {
        text_format(where, "it ends with %s, not with %s", show_status(second->child.status).text,
                    show_status(first->child.status).text);
        return true;
    }
    for (size_t i = 0; i < first->copy_count; i++) {
        uint64_t line =
            second->copies[i] ? first_difference(first->copies[i], second->copies[i]) : 0;
        if (line > 0 || !second->copies[i]) {
            text_add_printable(where, i > 0 ? trial->files[i - 1] : "standard output");
            text_add(where, line > 0 ? " differs at line " : " is not written");
            text_add(where, line > 0 ? show_count(line).text : "");
            return true;
        }
    }
    return false;
}

static void tally_bytes(FILE *file, int64_t sign, int64_t counts[UCHAR_MAX + 1]) {
    (void)fseek(file, 0, SEEK_SET);
    for (int byte; (byte = getc_unlocked(file)) != EOF;) {
        counts[byte] += sign;
    }
}

bool trial_output_is_reordered(const TrialRun *first, const TrialRun *second) {
    int64_t surplus[UCHAR_MAX + 1] = {0};
    tally_bytes(first->copies[0], 1, surplus);
    tally_bytes(second->copies[0], -1, surplus);
    return memcmp(surplus, (const int64_t[UCHAR_MAX + 1]){0}, sizeof surplus) == 0 &&
           first_difference(first->copies[0], second->copies[0]) > 0;
}

void trial_run_free(TrialRun *run) {
    for (size_t i = 0; i < run->copy_count; i++) {
        if (run->copies[i]) {
            (void)fclose(run->copies[i]);
        }
    }
    free((void *)run->copies);
    *run = (TrialRun){0};
}
