#include "miner/run/child.h"

#include "miner/base/printing.h"
#include "miner/run/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };

static _Noreturn void become(const Child *child) {
    for (int stream = 0; stream < 3; stream++) {
        if (child->streams[stream]) {
            dup2(child->streams[stream], stream);
        }
    }
    execvpe(child->command[0], child->command, child->environment ? child->environment : environ);
    int cause = errno;
    print_message("cannot run %s: %s", child->command[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE);
}

/* The child waits until the launcher closes `*gate`. Returns as fork does. */
static pid_t start_behind_gate(const Child *child, int *gate) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return -1;
    }
    pid_t launcher = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[1]);
        char nothing;
        if (read(ends[0], &nothing, 1) != 0 || getppid() != launcher) {
            _exit(EXIT_NOT_RUNNABLE);
        }
        release_signals();
        become(child);
    }
    close(ends[0]);
    if (pid < 0) {
        close(ends[1]);
    }
    *gate = ends[1];
    return pid;
}

bool run_child(Child *child, Error *error) {
    hold_signals();
    int gate = -1;
    pid_t pid = start_behind_gate(child, &gate);
    if (pid < 0) {
        return fail(error, "cannot start a process: %s", strerror(errno));
    }
    SignalWitness witness = witness_start(pid, child->command);
    child->pid = pid;
    if (child->sampler) {
        sampler_start(child->sampler, pid);
    }
    RelayEnd end = relay_signals(pid, &witness, gate, child->deadline);
    child->status = end.status;
    child->interruption = end.interruption;
    child->is_overdue = end.is_overdue;
    child->ended = calendar_ns();
    if (child->sampler) {
        sampler_stop(child->sampler);
    }
    witness_dismiss(&witness);
    return true;
}

bool child_started(const Child *child) {
    return !WIFEXITED(child->status) || (WEXITSTATUS(child->status) != EXIT_NOT_RUNNABLE &&
                                         WEXITSTATUS(child->status) != EXIT_NOT_FOUND);
}

Digits show_status(int status) {
    Digits shown;
    (void)snprintf(shown.text, sizeof shown.text, "%s %d",
                   WIFSIGNALED(status) ? "signal" : "exit status",
                   WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    return shown;
}

int end_like(int status) {
    if (WIFEXITED(status)) {
        return WEXITSTATUS(status);
    }
    /* A core file of ours would overwrite the program's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    suffer_signal(WTERMSIG(status));
    return EXIT_BY_SIGNAL + WTERMSIG(status);
}
