#include "miner/trial/trial.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "miner/run/run_traces.h"
#include "miner/trial/capture.h"
#include "miner/trial/descendants.h"
#include "miner/trial/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool was_written(const struct stat *before, const struct stat *after) {
    return before->st_ino != after->st_ino || before->st_ctim.tv_sec != after->st_ctim.tv_sec ||
           before->st_ctim.tv_nsec != after->st_ctim.tv_nsec;
}

/* Closes `own`, which is one of the two, or -1 where it could not be opened. */
static bool copy_file(int target, int source, int own) {
    off_t offset = 0;
    ssize_t sent = own;
    while (own >= 0 && (sent = sendfile(target, source, &offset, 1 << 30)) > 0) {
    }
    return own >= 0 && close(own) == 0 && sent == 0;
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
    return copy_file(fileno(*copy), file, file) ||
           fail(error, "cannot copy %s: %s", path, strerror(errno));
}

/* It is the last number of the file. */
static double latest_pid(void) {
    Text load = {0};
    const char *last =
        text_add_file(&load, "/proc/loadavg") ? strrchr(text_string(&load), ' ') : NULL;
    double pid = last ? strtod(last, NULL) : 0;
    text_free(&load);
    return pid;
}

static bool run_timed(TrialOptions options, TrialRun *run, Error *error) {
    Child *child = &run->child;
    Map others = adopt_descendants();
    FootprintWatch watch = footprint_begin();
    StringSet traces = {0};
    uint64_t start = clock_ns();
    child->deadline =
        options.most_seconds > 0 ? start + (uint64_t)(options.most_seconds * 1e9) : INT64_MAX;
    bool ran =
        options.is_recorded ? run_with_traces(child, &traces, error) : run_child(child, error);
    double seconds = (double)(clock_ns() - start) / 1e9;
    double last_pid = latest_pid();
    run->circumstances = (Circumstances){(double)calendar_ns() / 1e9, seconds, child->pid,
                                         last_pid > 0 ? last_pid : child->pid};
    if (child->status != 0 || child->interruption) {
        end_descendants(&others);
    }
    run->footprint = footprint_end(&watch);
    string_set_free(&traces);
    map_free(&others);
    return ran;
}

static bool run_quietly(const Trial *trial, TrialOptions options, TrialRun *run, Error *error) {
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
    run->child.streams[STDERR_FILENO] = options.shows_errors ? 0 : nothing;
    bool ran = repeated_input_begin(trial->input, error) && run_timed(options, run, error);
    close(nothing);
    ran &= capture_finish(&output, error);
    return repeated_input_end(trial->input, &run->has_waited, error) && ran;
}

bool run_trial(const Trial *trial, TrialOptions options, TrialRun *run, Error *error) {
    *run = (TrialRun){.child = {.command = trial->command, .environment = options.environment},
                      .copies = allocate(trial->file_count + 1, sizeof(FILE *)),
                      .copy_count = trial->file_count + 1};
    struct stat *before = allocate(trial->file_count + 1, sizeof *before);
    for (size_t i = 0; i < trial->file_count; i++) {
        stat(trial->files[i], &before[i]);
    }
    /* File times move in ticks of up to 10 ms. */
    usleep(trial->file_count > 0 ? 10000 : 0);
    bool ran = (run->copies[0] = temporary_file(error)) && run_quietly(trial, options, run, error);
    for (size_t i = 0; ran && i < trial->file_count; i++) {
        ran = copy_if_written(trial->files[i], &before[i], &run->copies[i + 1], error);
    }
    free(before);
    return ran;
}

bool restore_files(const Trial *trial, const TrialRun *run, Error *error) {
    bool is_whole = true;
    for (size_t i = 0; i < trial->file_count; i++) {
        int file =
            open(trial->files[i], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
        is_whole &= copy_file(file, fileno(run->copies[i + 1]), file) ||
                    fail(error, "cannot write %s as the plain run did: %s", trial->files[i],
                         strerror(errno));
    }
    return is_whole;
}

void trial_run_free(TrialRun *run) {
    for (size_t i = 0; i < run->copy_count; i++) {
        if (run->copies[i]) {
            (void)fclose(run->copies[i]);
        }
    }
    free((void *)run->copies);
    run->copies = NULL;
    run->copy_count = 0;
}
