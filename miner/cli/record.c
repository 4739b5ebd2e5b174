#include "miner/base/memory.h"
#include "miner/cli/command.h"
#include "miner/run/launch.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char HELP[] =
    "Usage: opscope-record [-o FILE] [--] PROGRAM [ARGUMENTS...]\n"
    "Runs a program unchanged and records its BLAS and LAPACK calls, for opscope-mine.\n"
    "\n"
    "  -o, --output FILE  the trace (default trace.csv); %p, %h and %r stand for the\n"
    "                     process, host and MPI rank\n"
    "  -h, --help         show this help\n"
    "  --version          show the version\n"
    "\n"
    "OPSCOPE_DETAIL, OPSCOPE_SKETCH and the shim's other settings apply.\n"
    "Exit status: the program's; 2 for bad usage, 126 or 127 if it cannot be started.\n";

enum { EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };

static const int PASSED_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

static _Noreturn void become(char **command) {
    execvp(command[0], command);
    int cause = errno;
    Error error;
    fail(&error, "cannot run %s: %s", command[0], strerror(cause));
    print_error(&error);
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE);
}

/* Runs the command to its end, passing on the signals that were meant for it. */
static bool run(char **command, int *status, Error *error) {
    sigset_t watched;
    sigset_t original;
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    for (size_t i = 0; i < sizeof PASSED_SIGNALS / sizeof *PASSED_SIGNALS; i++) {
        sigaddset(&watched, PASSED_SIGNALS[i]);
    }
    sigprocmask(SIG_BLOCK, &watched, &original);
    /* An ignored SIGCHLD would discard the status. */
    void (*child_action)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child < 0) {
        return fail(error, "cannot start a process: %s", strerror(errno));
    }
    if (child == 0) {
        (void)signal(SIGCHLD, child_action);
        sigprocmask(SIG_SETMASK, &original, NULL);
        become(command);
    }
    while (waitpid(child, status, WNOHANG) == 0) {
        siginfo_t received;
        /* A terminal's signals come from the kernel, and reach the child without us. */
        if (sigwaitinfo(&watched, &received) > 0 && received.si_signo != SIGCHLD &&
            received.si_code != SI_KERNEL) {
            kill(child, received.si_signo);
        }
    }
    return true;
}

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

/* A figure that changes when any of those files is written. */
static uint64_t trace_stamp(void) {
    const char *path = getenv("OPSCOPE_TRACE");
    Text pattern = {0};
    add_trace_pattern(path && *path ? path : "trace.csv", &pattern);
    uint64_t stamp = 0;
    glob_t found;
    if (glob(text_string(&pattern), GLOB_NOSORT, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            struct stat file;
            if (stat(found.gl_pathv[i], &file) == 0) {
                stamp += file.st_ino + (uint64_t)file.st_size + (uint64_t)file.st_mtim.tv_nsec +
                         (uint64_t)file.st_mtim.tv_sec * 1000000000U;
            }
        }
        globfree(&found);
    }
    text_free(&pattern);
    return stamp;
}

static int end_like(int status) {
    if (WIFEXITED(status)) {
        return WEXITSTATUS(status);
    }
    /* A core file of ours would overwrite the program's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int fatal = WTERMSIG(status);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, fatal);
    (void)signal(fatal, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(fatal);
    return EXIT_BY_SIGNAL + fatal;
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"output", required_argument, NULL, 'o'}, {0}};
    while (next_option(argc, argv, "+o:", options, HELP) != -1) {
        if (!optarg[0]) {
            usage_error("-o takes a file name");
        }
        if (setenv("OPSCOPE_TRACE", optarg, 1) != 0) {
            exit_without_memory();
        }
    }
    if (optind == argc) {
        usage_error("name the program to run");
    }
    Error error;
    int status = 0;
    uint64_t before = trace_stamp();
    if (!preload_shim(&error) || !run(argv + optind, &status, &error)) {
        print_error(&error);
        return EXIT_TROUBLE;
    }
    bool started = !WIFEXITED(status) || (WEXITSTATUS(status) != EXIT_NOT_RUNNABLE &&
                                          WEXITSTATUS(status) != EXIT_NOT_FOUND);
    if (started && trace_stamp() == before) {
        (void)fprintf(stderr, "opscope-record: nothing was recorded.\n%s", NOTHING_RECORDED_CAUSES);
    }
    return end_like(status);
}
