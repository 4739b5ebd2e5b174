#include "miner/trial/paired_run.h"

#include "miner/base/memory.h"
#include "miner/run/child.h"
#include "miner/run/launch.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* A sanitizer's runtime insists on coming first among the preloads. */
static void add_sanitizer_runtime(Text *preload) {
    void *start = dlsym(RTLD_DEFAULT, "__asan_init");
    start = start ? start : dlsym(RTLD_DEFAULT, "__tsan_init");
    Dl_info runtime;
    if (start && dladdr(start, &runtime) && strstr(runtime.dli_fname, "san.so")) {
        text_add(preload, runtime.dli_fname);
        /* The shim keeps its memory to the end. */
        setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    }
}

/* This command may itself be running under the shim, or under an MPI launcher. */
static void leave_outer_run(void) {
    static const char *const stray[] = {"OPSCOPE_RUN", "OPSCOPE_LABEL", "OMPI_COMM_WORLD_RANK",
                                        "PMIX_RANK",   "PMI_RANK",      "SLURM_STEP_ID"};
    for (size_t i = 0; i < sizeof stray / sizeof *stray; i++) {
        unsetenv(stray[i]);
    }
    Text preload = {0};
    add_sanitizer_runtime(&preload);
    char *list = copy_string(variable_or_empty("LD_PRELOAD"));
    for (char *rest = list, *library; (library = strsep(&rest, ": "));) {
        char resolved[PATH_MAX];
        const char *name = base_name(realpath(library, resolved) ? resolved : library);
        if (name[0] && !strstr(name, "libopscope_shim")) {
            text_format(&preload, "%s%s", preload.length > 0 ? ":" : "", library);
        }
    }
    free(list);
    set_owned_variable("LD_PRELOAD", text_release(&preload));
}

static bool prepare_recording(const PairedRun *run, Error *error) {
    set_trace_path(run->trace);
    if (run->sketch_all) {
        setenv("OPSCOPE_SKETCH", "all", 1);
    }
    return preload_shim(error);
}

static bool start_workload(char *const *command, int output, pid_t *child, Error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    cause = cause ? cause : posix_spawn(child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause == 0 || fail(error, "cannot run %s: %s", command[0], strerror(cause));
}

static bool run_workload(char *const *command, const char *how, Checksum *checksum, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    pid_t child = 0;
    bool started = start_workload(command, ends[1], &child, error);
    close(ends[1]);
    *checksum = (Checksum){{0}};
    size_t length = 0;
    for (ssize_t got;
         (got = read(ends[0], checksum->text + length, sizeof checksum->text - 1 - length)) > 0;) {
        length += (size_t)got;
    }
    close(ends[0]);
    checksum->text[strcspn(checksum->text, "\n")] = '\0';
    int status = 0;
    if (started && (waitpid(child, &status, 0) < 0 || status != 0 || length == 0)) {
        return fail(error, "the workload failed %s: %s", how, show_status(status).text);
    }
    return started;
}

bool run_plain_and_recorded(PairedRun *run, Error *error) {
    /* An ignored SIGCHLD would discard the workload's status. */
    (void)signal(SIGCHLD, SIG_DFL);
    leave_outer_run();
    return run_workload(run->command, "without the shim", &run->plain, error) &&
           prepare_recording(run, error) &&
           run_workload(run->command, "under the shim", &run->recorded, error);
}
