#include "miner/run/relay.h"

#include "core/base/clock.h"

#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t program;
    const SignalWitness *witness;
    int interruption;
    int stop;             /* the signal that has asked the job to stop, until it is continued */
    bool has_passed_stop; /* then the next SIGCONT may have come before ours, and is passed too */
    bool is_stopped;      /* the program */
} Relay;

/* For a program to clean up, once it has been interrupted. */
static const uint64_t GRACE_NS = 2000 * (uint64_t)NS_PER_MS;

static sigset_t held;
static sigset_t original;
static void (*child_action)(int);

void hold_signals(void) {
    if (!sigismember(&held, SIGCHLD)) {
        /* A fault of our own still ends us. */
        sigfillset(&held);
        sigprocmask(SIG_BLOCK, &held, &original);
        /* An ignored SIGCHLD would discard the status. */
        child_action = signal(SIGCHLD, SIG_DFL);
    }
}

void release_signals(void) {
    (void)signal(SIGCHLD, child_action);
    sigprocmask(SIG_SETMASK, &original, NULL);
}

static sigset_t set_of(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    return only;
}

void suffer_signal(int number) {
    sigset_t only = set_of(number);
    void (*action)(int) = signal(number, SIG_DFL);
    (void)raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
    (void)signal(number, action);
}

static bool take_pending(const sigset_t *signals, siginfo_t *received) {
    return sigtimedwait(signals, received, &(struct timespec){0}) > 0;
}

static bool asks_to_stop(int number) {
    return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

static bool asks_to_end(int number) {
    struct sigaction action;
    return !asks_to_stop(number) && number != SIGCONT && number != SIGWINCH && number != SIGURG &&
           sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

static bool went_to_group(const Relay *relay, const siginfo_t *received) {
    if (!witness_saw(relay->witness, received, true)) {
        return false;
    }
    /* timeout signals us and then the group, which a program gets as one. */
    sigset_t same = set_of(received->si_signo);
    siginfo_t again;
    if (received->si_signo < SIGRTMIN && take_pending(&same, &again)) {
        witness_saw(relay->witness, &again, false);
    }
    return true;
}

static void send_on(pid_t target, const siginfo_t *received) {
    if (received->si_code == SI_QUEUE) {
        sigqueue(target, received->si_signo, received->si_value);
    } else {
        kill(target, received->si_signo);
    }
}

static void relay_one(Relay *relay, const siginfo_t *received) {
    int number = received->si_signo;
    /* A write of ours may have raised SIGPIPE. */
    if (number == SIGCHLD || received->si_pid == getpid()) {
        return;
    }
    bool is_shared = went_to_group(relay, received);
    if (received->si_pid == relay->program) {
        /* It has told its parent something, and that was meant for ours. */
        if (!is_shared && getppid() > 0) {
            send_on(getppid(), received);
        }
    } else {
        if (!is_shared || getpgid(relay->program) != getpgrp() ||
            (number == SIGCONT && relay->has_passed_stop)) {
            send_on(relay->program, received);
            relay->has_passed_stop |= asks_to_stop(number);
        }
        relay->interruption = asks_to_end(number) ? number : relay->interruption;
    }
    if (asks_to_stop(number)) {
        relay->stop = number;
    } else if (number == SIGCONT) {
        relay->stop = 0;
        relay->has_passed_stop = false;
    }
}

static bool has_ended(Relay *relay, int *status) {
    for (pid_t changed;
         (changed = waitpid(relay->program, status, WNOHANG | WUNTRACED | WCONTINUED)) != 0;) {
        if (changed < 0 || WIFEXITED(*status) || WIFSIGNALED(*status)) {
            return true;
        }
        relay->is_stopped = WIFSTOPPED(*status);
    }
    return false;
}

/* An orphan that we have adopted would stay a zombie, which its program may wait to see go. */
static void reap_orphan(const Relay *relay, const siginfo_t *received) {
    if (received->si_signo == SIGCHLD && received->si_pid != relay->program &&
        received->si_pid != relay->witness->pid) {
        waitpid(received->si_pid, NULL, WNOHANG);
    }
}

static bool await_signal(uint64_t deadline, siginfo_t *received) {
    const uint64_t second = 1000 * (uint64_t)NS_PER_MS;
    uint64_t now = clock_ns();
    uint64_t left = deadline > now ? deadline - now : 0;
    struct timespec wait = {(time_t)(left / second), (long)(left % second)};
    return sigtimedwait(&held, received, deadline ? &wait : NULL) > 0;
}

RelayEnd relay_signals(pid_t program, const SignalWitness *witness, int gate, uint64_t deadline) {
    Relay relay = {.program = program, .witness = witness};
    /* The witness has missed the group's earlier signals. Those that the program has are still
     * pending there, and merge with ours. */
    for (siginfo_t received; take_pending(&held, &received);) {
        relay_one(&relay, &received);
    }
    close(gate);
    int status = 0;
    while (!has_ended(&relay, &status)) {
        if (deadline && relay.interruption && clock_ns() + GRACE_NS < deadline) {
            deadline = clock_ns() + GRACE_NS;
        }
        if (deadline && clock_ns() >= deadline) {
            return (RelayEnd){W_EXITCODE(0, SIGTERM), relay.interruption, true};
        }
        /* The shell takes the terminal back when we stop, so the program goes first. One that was
         * stopped alone will be continued alone, and must find us awake. */
        bool stops = relay.stop && relay.is_stopped;
        siginfo_t received;
        if (stops ? take_pending(&held, &received) : await_signal(deadline, &received)) {
            reap_orphan(&relay, &received);
            relay_one(&relay, &received);
        } else if (stops) {
            suffer_signal(relay.stop);
            relay.stop = 0;
        }
    }
    return (RelayEnd){status, relay.interruption, false};
}
