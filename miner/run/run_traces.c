#include "miner/run/run_traces.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/mix.h"
#include "core/cache/options.h"
#include "core/content/fingerprint.h"
#include "core/files/live_file.h"
#include "core/files/loss_mark.h"
#include "core/files/run_end.h"
#include "core/files/unwritten.h"
#include "miner/base/printing.h"
#include "miner/run/bare_trace.h"
#include "miner/run/launch.h"
#include "miner/run/relay.h"
#include "miner/run/stale_traces.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    RunName name;
    char folder[PATH_MAX];
    bool began_run; /* and did not join one by an OPSCOPE_RUN from outside */
    bool is_nested; /* in another launcher, which sees to the same traces */
    uint64_t key;   /* of the launcher's mark */
    int mark;       /* -1 without one */
    Map stamps;     /* of the files as they stood at the start */
    Map joined;     /* path's digest -> where we have added the row that awaits the end */
    int status;
    uint64_t began, ended;
    Text samples; /* rows for the first of its traces */
    StringSet *written;
} Run;

/* As the shim would name it, so that the run's processes find its start and folder there. */
static void join_run(Run *run) {
    if (!getcwd(run->folder, sizeof run->folder)) {
        run->folder[0] = '\0';
    }
    run->began_run = !variable_or_empty("OPSCOPE_RUN")[0];
    if (run->began_run) {
        run->began = calendar_ns();
        format_variable("OPSCOPE_RUN", "opscope-%016" PRIx64 "-%016" PRIx64 "@%s", run->began,
                        mix(own_pid_space(), (uint64_t)getpid()), run->folder);
    }
    const char *value = variable_or_empty("OPSCOPE_RUN");
    const char *folder = starts_with(value, "opscope-") ? strstr(value, "@/") : NULL;
    run->name = (RunName){{variable_or_empty("OPSCOPE_TRACE"), folder ? folder + 1 : run->folder},
                          read_launch(variable_or_empty),
                          fingerprint_bytes(0, span_of(value))};
}

static uint64_t key_in_environment(const Run *run) {
    return launcher_key(variable_or_empty(LAUNCHER_VARIABLE), run->name.run, run->name.place);
}

static void leave_mark(Run *run) {
    run->is_nested = launcher_mark_exists(key_in_environment(run));
    run->mark = -1;
    if (!run->is_nested) {
        format_variable(LAUNCHER_VARIABLE, "%ld-%" PRIx64, (long)getpid(), calendar_ns());
        run->key = key_in_environment(run);
        run->mark = launcher_mark_leave(run->key);
    }
}

static void remove_mark(const Run *run) {
    if (run->mark >= 0) {
        launcher_mark_remove(run->key);
        close(run->mark);
    }
}

/* Changes when the file is written, and not when it is renamed. */
static uint64_t stamp_of(const char *path) {
    struct stat file = {0};
    stat(path, &file);
    return nonzero(mix(mix(file.st_ino, (uint64_t)file.st_size),
                       mix((uint64_t)file.st_mtim.tv_sec, (uint64_t)file.st_mtim.tv_nsec)));
}

static uint64_t key_of_path(const char *path) {
    return nonzero(fingerprint_bytes(0, span_of(path)));
}

/* A trace that earlier commands of a shared run have begun needs this one's end too. */
static void join_trace(Run *run, const char *path) {
    TraceHead head;
    int trace = trace_open(path, &head);
    if (trace < 0) {
        return;
    }
    RowText line = awaiting_line(run->key);
    if (is_of_run(&head, run->name.run) && strcmp(head.rank_name, run->name.launch.rank) == 0 &&
        trace_is_named(path, run->name.place, &head) &&
        trace_append(trace, span_of(line.text), write)) {
        map_entry(&run->joined, key_of_path(path))->number =
            (uint64_t)lseek(trace, 0, SEEK_CUR) - strlen(line.text);
    }
    close(trace);
}

static void look_at_trace(const char *path, void *context) {
    Run *run = context;
    if (!run->began_run && !run->is_nested) {
        join_trace(run, path);
    }
    map_entry(&run->stamps, stamp_of(path));
}

/* Where the trace awaits our program's end, or -1. */
static off_t awaiting_place(const Run *run, const char *path, int trace) {
    const MapEntry *joined = map_find(&run->joined, key_of_path(path));
    if (joined) {
        return (off_t)joined->number;
    }
    uint64_t key;
    off_t at = find_awaiting_line(trace, &key);
    return key == run->key ? at : -1;
}

static void end_trace(Run *run, int trace, const TraceHead *head, off_t awaiting) {
    if (run->samples.length > 0 && trace_append(trace, text_span(&run->samples), write)) {
        text_free(&run->samples);
    }
    uint64_t length = run->began_run && run->ended > head->began ? run->ended - head->began : 0;
    bool has_status = trace_add_status(trace, run->status, length, write);
    if (awaiting >= 0 && (has_status || run->status == 0)) {
        stop_awaiting(trace, awaiting, run->key);
    } else if (!has_status && run->status != 0) {
        loss_mark_leave(loss_key(head->run, head->job), run->name.place,
                        "its program failed, and the launcher could not say so in it");
    }
}

/* A process that saw our mark may be about to write them. */
static void await_first_rows(const char *path) {
    int descriptor = open_regular_file(path, O_RDONLY);
    if (descriptor >= 0) {
        trace_hold_off_others(descriptor);
        close(descriptor);
    }
}

static void settle_trace(const char *path, void *context) {
    Run *run = context;
    const char *rank = run->name.launch.rank;
    await_first_rows(path);
    launcher_forget_creation(run->key, path);
    bool is_written = !map_find(&run->stamps, stamp_of(path));
    TraceHead head;
    int trace = trace_open(path, &head);
    if (trace < 0) {
        return;
    }
    /* Ranks on other hosts may lack our environment, and take themselves for runs. */
    if (is_written && (is_of_run(&head, run->name.run) || (head.rank && !rank[0]))) {
        string_set_add(run->written, run->began_run ? shown_path(run->name.place, path) : path);
    }
    off_t awaiting = awaiting_place(run, path, trace);
    bool is_ours = run->began_run || awaiting >= 0 ||
                   (is_written && (!rank[0] || strcmp(rank, head.rank_name) == 0));
    if (is_of_run(&head, run->name.run) && is_ours) {
        rescue_unwritten_rows(path, trace, write);
        end_trace(run, trace, &head, awaiting);
    }
    close(trace);
}

/* The shim tells of those that it has replaced. */
static void tell_of_vacant_names(const Run *run, const StringSet *moved) {
    for (size_t i = 0; i < moved->count; i++) {
        if (access(moved->items[i], F_OK) != 0) {
            print_message("%s is an earlier run's trace, and now has the ending .old.",
                          shown_path(run->name.place, moved->items[i]));
        }
    }
}

static void settle(Run *run, StringSet *moved) {
    const RunName *name = &run->name;
    visit_trace_paths(name->place, "", settle_trace, run);
    /* Its usual name, in case the program has removed that trace. */
    Path usual = {0};
    add_trace_path(&usual, name->place, (TraceName){.rank = name->launch.rank});
    launcher_forget_creation(run->key, usual.text);
    uint64_t loss = loss_key(name->run, name->launch.job);
    bool is_alone = run->began_run && !name->launch.job;
    /* It has no trace to hold its status, but others of its job or run may. */
    if (run->status != 0 && run->written->count == 0 && !run->is_nested && !is_alone &&
        run->joined.count == 0) {
        char *cause = format_string("%s%s failed with %s, and made no BLAS call",
                                    name->launch.rank[0] ? "rank " : "a step of the run",
                                    name->launch.rank, show_status(run->status).text);
        loss_mark_leave(loss, name->place, cause);
        free(cause);
    }
    loss_mark_settle(loss, name->place, is_alone, write);
    Error error;
    if (run->written->count == 0 && !set_stale_traces_aside(name, true, moved, &error)) {
        print_error(&error);
    }
    loss_marks_sweep(write);
    launcher_marks_sweep();
}

/* A program that has run for less is not slow. */
static bool is_worth_a_trace(const Run *run, const Sampler *sampler) {
    const double least_ns = 250.0 * NS_PER_MS;
    return run->began_run && !run->name.launch.rank[0] && sampler->times.ns >= least_ns;
}

static void keep_samples_alone(Run *run, const Child *child) {
    TraceHead head = {.run = run->name.run, .began = run->began, .pid = (uint64_t)child->pid};
    gethostname(head.host, sizeof head.host - 1);
    Path path = {0};
    add_trace_path(&path, run->name.place, (TraceName){.rank = "", .pid = head.pid});
    int trace = bare_trace_create(path.text, &head, child->command[0]);
    if (trace >= 0) {
        end_trace(run, trace, &head, -1);
        close(trace);
        const char *shown = shown_path(run->name.place, path.text);
        string_set_add(run->written, shown);
        if (!is_switched_on(variable_or_empty("OPSCOPE_QUIET"))) {
            print_message("no BLAS call was recorded, so %s only says where the time went.", shown);
        }
    }
}

static bool wants_samples(void) {
    return strcmp(variable_or_empty("OPSCOPE_SAMPLE"), "0") != 0;
}

/* An outer launcher has the samples of all that it starts. */
static bool run_sampled(Run *run, Child *child, Sampler *sampler, Error *error) {
    child->sampler = run->is_nested || !wants_samples() ? NULL : sampler;
    bool ran = run_child(child, error);
    run->status = ran ? child->status : W_EXITCODE(EXIT_TROUBLE, 0);
    run->ended = ran ? child->ended : calendar_ns();
    /* First, so that a process which outlives the program starts no trace that awaits us. */
    remove_mark(run);
    if (ran && child->sampler) {
        sampler_add_rows(sampler, &run->samples);
    }
    child->sampler = NULL;
    return ran;
}

bool run_with_traces(Child *child, StringSet *written, Error *error) {
    Run run = {.written = written};
    StringSet moved = {0};
    if (wants_samples()) {
        sampling_refusal(); /* before the run's clock starts */
    }
    hold_signals();
    join_run(&run);
    leave_mark(&run);
    if (!set_stale_traces_aside(&run.name, false, &moved, error)) {
        remove_mark(&run);
        return false;
    }
    visit_trace_paths(run.name.place, "", look_at_trace, &run);
    Sampler sampler = {0};
    bool ran = run_sampled(&run, child, &sampler, error);
    settle(&run, &moved);
    tell_of_vacant_names(&run, &moved);
    if (written->count == 0 && is_worth_a_trace(&run, &sampler)) {
        keep_samples_alone(&run, child);
    }
    sampler_free(&sampler);
    text_free(&run.samples);
    string_set_free(&moved);
    map_free(&run.stamps);
    map_free(&run.joined);
    return ran;
}
