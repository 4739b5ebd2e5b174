#include "miner/drivers/driver.h"

#include "miner/cli/command.h"
#include "miner/files/load.h"
#include "miner/report/text_parts.h"
#include "miner/run/launch.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_RESULTS_DIFFER = 1 };

typedef struct {
    char text[64];
} Checksum;

DriverArguments driver_arguments(int argc, char **argv, size_t most_operands, const char *help) {
    static const struct option options[] = {{"workload", no_argument, NULL, 'w'}, {0}};
    DriverArguments arguments = {0};
    while (next_option(argc, argv, "", options, help) != -1) {
        arguments.workload_only = true;
    }
    arguments.operands = argv + optind;
    arguments.count = (size_t)(argc - optind);
    if (arguments.count > most_operands) {
        usage_error("\"%s\" is one argument too many", arguments.operands[most_operands]);
    }
    return arguments;
}

int driver_print_checksum(uint64_t checksum) {
    return printf("%016" PRIx64 "\n", checksum) > 0 && fflush(stdout) == 0 ? 0 : EXIT_TROUBLE;
}

static void set_variable(const char *name, Text *value) {
    if (value->failed || setenv(name, text_string(value), 1) != 0) {
        exit_without_memory();
    }
    text_free(value);
}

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

/* The driver may itself be running under the shim, or under an MPI launcher. */
static void leave_outer_run(void) {
    static const char *const stray[] = {"OPSCOPE_RUN", "OPSCOPE_LABEL", "OMPI_COMM_WORLD_RANK",
                                        "PMIX_RANK",   "PMI_RANK",      "SLURM_STEP_ID"};
    for (size_t i = 0; i < sizeof stray / sizeof *stray; i++) {
        unsetenv(stray[i]);
    }
    Text preload = {0};
    add_sanitizer_runtime(&preload);
    const char *inherited = getenv("LD_PRELOAD");
    char *list = copy_string(inherited ? inherited : "");
    for (char *rest = list, *library; (library = strsep(&rest, ": "));) {
        char resolved[PATH_MAX];
        const char *name = base_name(realpath(library, resolved) ? resolved : library);
        if (name[0] && !strstr(name, "libopscope_shim")) {
            text_format(&preload, "%s%s", preload.length > 0 ? ":" : "", library);
        }
    }
    free(list);
    set_variable("LD_PRELOAD", &preload);
}

static bool prepare_recording(const Recording *recording, Error *error) {
    Text pattern = {0};
    for (const char *at = recording->trace; *at; at++) {
        text_format(&pattern, "%s%c", *at == '%' ? "%" : "", *at);
    }
    set_variable("OPSCOPE_TRACE", &pattern);
    if (recording->sketch_all) {
        setenv("OPSCOPE_SKETCH", "all", 1);
    }
    return preload_shim(error);
}

static bool start_workload(const DriverArguments *arguments, int output, pid_t *child,
                           Error *error) {
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self)) {
        return fail(error, "cannot find this command's file: %s", strerror(errno));
    }
    char *command[MOST_DRIVER_OPERANDS + 4] = {self, (char[]){"--workload"}, (char[]){"--"}};
    memcpy(command + 3, arguments->operands, arguments->count * sizeof *command);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    cause = cause ? cause : posix_spawn(child, self, &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause == 0 || fail(error, "cannot run %s: %s", self, strerror(cause));
}

static bool run_workload(const DriverArguments *arguments, const char *how, Checksum *checksum,
                         Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    pid_t child = 0;
    bool started = start_workload(arguments, ends[1], &child, error);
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
        return fail(error, "the workload failed %s: %s %d", how,
                    WIFSIGNALED(status) ? "signal" : "exit status",
                    WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    }
    return started;
}

/* Notes the file that an earlier trace is in, and refuses any other. */
static bool check_destination(const char *path, ino_t *earlier, Error *error) {
    struct stat status;
    if (!path[0] || strcmp(path, "-") == 0) {
        return fail(error, "the trace needs a file name");
    }
    if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0)) {
        return true;
    }
    *earlier = status.st_ino;
    Table *table = S_ISREG(status.st_mode) ? table_open(path, error) : NULL;
    bool is_trace = table && trace_layout.recognises(table);
    if (table) {
        table_close(table);
    }
    return is_trace || fail(error, "%s: exists and is not a trace; name another file", path);
}

static bool check_recorded(const char *path, ino_t earlier, Error *error) {
    struct stat status;
    return (stat(path, &status) == 0 && status.st_size > 0 && status.st_ino != earlier) ||
           fail(error, "%s: the shim could not record into this file", path);
}

static bool print_report(const Recording *recording, Error *error) {
    Mining mining = {.options = DEFAULT_MINING_OPTIONS};
    mining.options.find_motifs = true;
    bool loaded = load_input(recording->trace, &mining, error);
    if (loaded && mining.gaps.count > 0) {
        loaded = fail(error, "%s", mining.gaps.items[0]);
    }
    if (loaded) {
        mining_finish(&mining);
        Findings findings;
        findings_draw(&mining, &findings);
        Terminal terminal = {.out = stdout, .colour = wants_colour(stdout)};
        print_remark(&terminal, "Results under the shim are bit-identical to a plain run's.");
        terminal_newline(&terminal);
        print_preamble(&terminal, &findings);
        for (size_t i = 0; i < recording->topic_count; i++) {
            print_topic(&terminal, &findings, &(ReportOptions){.topic = recording->topics[i]});
        }
        findings_free(&findings);
    }
    mining_free(&mining);
    return loaded && close_output(stdout, NULL, error);
}

int driver_record(const DriverArguments *arguments, const Recording *recording) {
    /* An ignored SIGCHLD would discard the workload's status. */
    (void)signal(SIGCHLD, SIG_DFL);
    leave_outer_run();
    Error error;
    ino_t earlier = 0;
    Checksum plain;
    Checksum shimmed;
    bool ran = check_destination(recording->trace, &earlier, &error) &&
               run_workload(arguments, "without the shim", &plain, &error) &&
               prepare_recording(recording, &error) &&
               run_workload(arguments, "under the shim", &shimmed, &error);
    if (ran && strcmp(plain.text, shimmed.text) != 0) {
        fail(&error, "results under the shim differ from a plain run's: checksum %s, not %s",
             shimmed.text, plain.text);
        print_error(&error);
        return EXIT_RESULTS_DIFFER;
    }
    if (ran && check_recorded(recording->trace, earlier, &error) &&
        print_report(recording, &error)) {
        return EXIT_SUCCESS;
    }
    print_error(&error);
    return EXIT_TROUBLE;
}
