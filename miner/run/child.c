#include "miner/run/child.h"

#include "miner/base/output.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };

static const int PASSED_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

static _Noreturn void become(const Child *child) {
    for (int stream = 0; stream < 3; stream++) {
        if (child->streams[stream]) {
            dup2(child->streams[stream], stream);
        }
    }
    execvpe(child->command[0], child->command, child->environment ? child->environment : environ);
    int cause = errno;
    Error error;
    fail(&error, "cannot run %s: %s", child->command[0], strerror(cause));
    print_error(&error);
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE);
}

static sigset_t watched;
static sigset_t original;
static void (*child_action)(int);

void hold_signals(void) {
    if (!sigismember(&watched, SIGCHLD)) {
        sigaddset(&watched, SIGCHLD);
        for (size_t i = 0; i < sizeof PASSED_SIGNALS / sizeof *PASSED_SIGNALS; i++) {
            sigaddset(&watched, PASSED_SIGNALS[i]);
        }
        sigprocmask(SIG_BLOCK, &watched, &original);
        /* An ignored SIGCHLD would discard the status. */
        child_action = signal(SIGCHLD, SIG_DFL);
    }
}

bool run_child(Child *child, Error *error) {
    hold_signals();
    pid_t pid = fork();
    if (pid < 0) {
        return fail(error, "cannot start a process: %s", strerror(errno));
    }
    if (pid == 0) {
        (void)signal(SIGCHLD, child_action);
        sigprocmask(SIG_SETMASK, &original, NULL);
        become(child);
    }
    while (waitpid(pid, &child->status, WNOHANG) == 0) {
        siginfo_t received;
        if (sigwaitinfo(&watched, &received) > 0 && received.si_signo != SIGCHLD) {
            child->interruption = received.si_signo;
            /* A terminal's signals come from the kernel, and reach the child without us. */
            if (received.si_code != SI_KERNEL) {
                kill(pid, received.si_signo);
            }
        }
    }
    return true;
}

bool child_started(const Child *child) {
    return !WIFEXITED(child->status) || (WEXITSTATUS(child->status) != EXIT_NOT_RUNNABLE &&
                                         WEXITSTATUS(child->status) != EXIT_NOT_FOUND);
}

int end_like(int status) {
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
