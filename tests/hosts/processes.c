// The ways in which a process starts others, ends, and treats its files.

#include "opscope.h"
#include "scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char *self;

static void await(pid_t child, int expected_status) {
    int status = 0;
    require(child > 0 && waitpid(child, &status, 0) == child, "waitpid");
    require(WIFEXITED(status) && WEXITSTATUS(status) == expected_status, "the child");
}

static void repeat(const char *count) {
    repeat_product(number(count));
}

static void distinct(const char *count) {
    distinct_products(number(count));
    puts("finished");
}

static void print_pid(const char *count) {
    repeat(count);
    printf("%d\n", (int)getpid());
}

static void end_by(const char *how, int status) {
    if (strcmp(how, "_exit") == 0)
        _exit(status);
    if (strcmp(how, "_Exit") == 0)
        _Exit(status);
    if (strcmp(how, "quick_exit") == 0)
        quick_exit(status);
    exit(status);
}

static void end(const char *how) {
    repeat_product(3);
    end_by(how, 7);
}

static void fork_once(const char *how_child_ends) {
    repeat_product(3);
    pid_t child = fork();
    if (child == 0) {
        repeat_product(2);
        end_by(how_child_ends, 0);
    }
    await(child, 0);
    repeat_product(1);
}

// The parent makes no call, so the children race to create the trace.
static void fork_many(const char *count) {
    for (int i = 0; i < number(count); i++) {
        if (fork() == 0) {
            distinct_products(3000);
            _exit(0);
        }
    }
    for (int status = 0; wait(&status) > 0;)
        require(status == 0, "a child");
}

static void exec_two_more_calls(const char *how) {
    char scenario[] = "repeat", count[] = "2";
    char *argv[] = {self, scenario, count, NULL};
    if (strcmp(how, "execv") == 0)
        execv(self, argv);
    else if (strcmp(how, "execve") == 0)
        execve(self, argv, environ);
    else if (strcmp(how, "execvp") == 0)
        execvp(self, argv);
    else if (strcmp(how, "execvpe") == 0)
        execvpe(self, argv, environ);
    else if (strcmp(how, "execl") == 0)
        execl(self, self, scenario, count, (char *)NULL);
    else if (strcmp(how, "execlp") == 0)
        execlp(self, self, scenario, count, (char *)NULL);
    else if (strcmp(how, "execle") == 0)
        execle(self, self, scenario, count, (char *)NULL, environ);
    else if (strcmp(how, "fexecve") == 0)
        fexecve(open(self, O_RDONLY), argv, environ);
#if __GLIBC_PREREQ(2, 34)
    else if (strcmp(how, "execveat") == 0)
        execveat(AT_FDCWD, self, argv, environ, 0);
#endif
    _exit(99);
}

static void exec(const char *how) {
    repeat_product(3);
    exec_two_more_calls(how);
}

static void exec_fails(const char *how_it_ends) {
    repeat_product(3);
    int result = execl("./absent", "absent", (char *)NULL);
    printf("%d %s\n", result, strerror(errno));
    repeat_product(2);
    if (strcmp(how_it_ends, "killed") == 0)
        raise(SIGKILL);
}

static void spawn(const char *how) {
    char scenario[] = "repeat", count[] = "2";
    char *argv[] = {self, scenario, count, NULL};
    const char *path = strcmp(how, "vfork_fails") == 0 ? "./absent" : self;
    volatile int expected_status = path == self ? 0 : 127;
    pid_t child = 0;
    repeat_product(3);
    if (strcmp(how, "posix_spawn") == 0) {
        posix_spawn(&child, path, NULL, NULL, argv, environ);
    } else if (strcmp(how, "fork") == 0) {
        if ((child = fork()) == 0)
            exec_two_more_calls("execv");
        // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork): it is what is being tested.
    } else if ((child = vfork()) == 0) {
        execv(path, argv);
        _exit(127);
    }
    await(child, expected_status);
    repeat_product(1);
}

static void die(const char *signal_number) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGINT, SIG_DFL);
    opscope_label("early");
    repeat_product(500);
    outwait_buffering();
    opscope_label("late");
    multiply(1);
    if (number(signal_number) == SIGABRT)
        abort();
    raise(number(signal_number));
}

static void exit_from_handler(int signal_number) {
    _exit(signal_number);
}

// The signal is likely to arrive inside the shim, whose _exit must not wait for itself.
static void exit_in_handler(const char *microseconds) {
    multiply(0);
    signal(SIGALRM, exit_from_handler);
    ualarm((useconds_t)number(microseconds), 0);
    for (int seed = 0;; seed++)
        multiply(seed);
}

// As a crash handler does. A closed page lies below its stack.
static void exit_on_small_stack(const char *unused) {
    (void)unused;
    size_t page = (size_t)getpagesize();
    size_t bytes = getauxval(AT_MINSIGSTKSZ) + 8192;
    char *memory = mmap(NULL, page + bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(mprotect(memory + page, bytes, PROT_READ | PROT_WRITE) == 0, "mprotect");
    sigaltstack(&(stack_t){.ss_sp = memory + page, .ss_size = bytes}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = exit_from_handler, .sa_flags = SA_ONSTACK},
              NULL);
    repeat_product(3);
    raise(SIGUSR1);
}

// Says when its first calls are in the trace, and makes the rest once standard input ends.
static void linger(const char *unused) {
    (void)unused;
    repeat_product(3);
    outwait_buffering();
    repeat_product(1);
    puts("ready");
    require(getchar() == EOF, "waiting");
    repeat_product(1);
}

static void change_folder(const char *folder) {
    require(chdir(folder) == 0, "chdir");
    repeat_product(3);
}

// Root may write anywhere, so it becomes nobody first.
static void unprivileged(const char *count) {
    require(geteuid() != 0 || setuid(65534) == 0, "setuid");
    distinct(count);
}

// As a daemon does. Whichever number the shim kept, it now names the host's file.
static void replace_descriptors(const char *first) {
    enum { LIMIT = 1024 };
    distinct_products(3);
    outwait_buffering();
    distinct_products(1);
    closefrom(number(first));
    int own = open("own.txt", O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0644);
    int last = own;
    while (last < LIMIT - 16 && dup2(own, last + 1) >= 0)
        last++;
    distinct_products(5000);
    outwait_buffering();
    distinct_products(1);
    for (int descriptor = own; descriptor <= last; descriptor++)
        require(write(descriptor, "x", 1) == 1, "writing to the host's own descriptor");
}

// Standard error is a pipe that nobody reads any more, as after `2>&1 | head`.
static void broken_stderr(const char *stage) {
    if (strcmp(stage, "") == 0) {
        int ends[2];
        require(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], 2) == 2, "pipe");
        signal(SIGPIPE, SIG_DFL);
        execl(self, self, "broken_stderr", "inherited", (char *)NULL);
    }
    repeat_product(3);
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {
        {"repeat", repeat},
        {"distinct", distinct},
        {"print_pid", print_pid},
        {"end", end},
        {"fork", fork_once},
        {"fork_many", fork_many},
        {"exec", exec},
        {"exec_fails", exec_fails},
        {"spawn", spawn},
        {"die", die},
        {"exit_in_handler", exit_in_handler},
        {"exit_on_small_stack", exit_on_small_stack},
        {"linger", linger},
        {"chdir", change_folder},
        {"unprivileged", unprivileged},
        {"replace_descriptors", replace_descriptors},
        {"broken_stderr", broken_stderr},
        {NULL, NULL},
    };
    self = argv[0];
    return run_scenario(scenarios, argc, argv);
}
