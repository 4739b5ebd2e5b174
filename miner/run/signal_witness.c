#include "miner/run/signal_witness.h"

#include "core/base/directory.h"
#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Older headers lack these, which have one number on all processors. */
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#ifndef SYS_pidfd_send_signal
#define SYS_pidfd_send_signal 424
#endif

enum { WAIT_MS = 50, SILENCE_MS = 4 * WAIT_MS };

static const char NAME[] = "(witness)";

typedef struct {
    int number, code, wait_ms;
    pid_t sender;
} Question;

/* A pattern, as for pkill, must not pick the launcher and us without the program. So our command
 * line becomes the program's, which is the end of the launcher's. */
static void take_own_name(char *const *command) {
    prctl(PR_SET_NAME, NAME);
    /* Hides which file we run, by which pidof goes. */
    prctl(PR_SET_DUMPABLE, 0);
    const char *name = NAME;
    for (char *at = program_invocation_name; (uintptr_t)at + 1 < (uintptr_t)command[0]; at++) {
        *at = (char)(*name ? *name++ : ' ');
    }
}

/* A pipe that we held open would never end. */
static void close_all_but(int kept) {
    Directory folder = {.descriptor = open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    for (const char *name; (name = directory_next(&folder));) {
        int descriptor = (int)strtol(name, NULL, 10);
        if (name[0] != '.' && descriptor != kept && descriptor != folder.descriptor) {
            close(descriptor);
        }
    }
}

static bool has_received(Question question) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, question.number);
    struct timespec wait = {.tv_nsec = question.wait_ms * 1000000L};
    for (siginfo_t received; sigtimedwait(&only, &received, &wait) > 0;) {
        if (received.si_pid == question.sender && received.si_code == question.code) {
            return true;
        }
    }
    return false;
}

static _Noreturn void stand_by(int socket, pid_t program, char *const *command) {
    take_own_name(command);
    close_all_but(socket);
    int handle = (int)syscall(SYS_pidfd_open, program, 0);
    bool answer = true;
    for (Question question; write(socket, &answer, sizeof answer) > 0 &&
                            read(socket, &question, sizeof question) == sizeof question;) {
        answer = has_received(question);
    }
    /* The kernel does this too, but not for a program that has changed its user or group. */
    syscall(SYS_pidfd_send_signal, handle, SIGKILL, NULL, 0);
    _exit(EXIT_SUCCESS);
}

static bool await_answer(const SignalWitness *witness) {
    /* It may have been stopped with the group, and the launcher continued alone. */
    while (poll(&(struct pollfd){.fd = witness->socket, .events = POLLIN}, 1, SILENCE_MS) == 0) {
        kill(witness->pid, SIGCONT);
    }
    bool answer = false;
    return read(witness->socket, &answer, sizeof answer) > 0 && answer;
}

SignalWitness witness_start(pid_t program, char *const *command) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return (SignalWitness){-1, -1};
    }
    SignalWitness witness = {fork(), ends[0]};
    if (witness.pid == 0) {
        close(ends[0]);
        stand_by(ends[1], program, command);
    }
    close(ends[1]);
    if (witness.pid > 0) {
        await_answer(&witness);
    }
    return witness;
}

bool witness_saw(const SignalWitness *witness, const siginfo_t *signal, bool waits) {
    Question question = {signal->si_signo, signal->si_code, waits ? WAIT_MS : 0, signal->si_pid};
    return witness->pid > 0 &&
           send(witness->socket, &question, sizeof question, MSG_NOSIGNAL) > 0 &&
           await_answer(witness);
}

void witness_dismiss(const SignalWitness *witness) {
    if (witness->pid > 0) {
        kill(witness->pid, SIGKILL);
        waitpid(witness->pid, NULL, 0);
    }
    if (witness->socket >= 0) {
        close(witness->socket);
    }
}
