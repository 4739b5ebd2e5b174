/* The C library functions that end a process without running exit handlers. The shim exports its
 * own, which see to the trace first. */
#include "shim/entry/exported.h"
#include "shim/entry/life_cycle.h"
#include "shim/entry/loader.h"
#include "shim/host/modules.h"
#include "shim/host/settings.h"

#include <alloca.h>
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef int Exec(const char *, char *const[], char *const[]);

static struct {
    void (*exit)(int);
    int (*daemon)(int, int);
    int (*kill)(pid_t, int);
    Exec *execve, *execvpe;
    int (*fexecve)(int, char *const[], char *const[]);
} real;

/* At load, since dlsym is not safe after vfork or in a signal handler. */
__attribute__((constructor)) static void find_real_functions(void) {
    if (!real.exit) {
        int host_errno = errno;
        bind_function(&real.execve, look_up_directly(RTLD_NEXT, "execve"));
        bind_function(&real.execvpe, look_up_directly(RTLD_NEXT, "execvpe"));
        bind_function(&real.fexecve, look_up_directly(RTLD_NEXT, "fexecve"));
        bind_function(&real.daemon, look_up_directly(RTLD_NEXT, "daemon"));
        bind_function(&real.kill, look_up_directly(RTLD_NEXT, "kill"));
        bind_function(&real.exit, look_up_directly(RTLD_NEXT, "_exit"));
        errno = host_errno;
    }
}

EXPORTED void _exit(int status) {
    finish_with_status(status);
    if (real.exit) {
        real.exit(status);
    }
    for (;;) {
        syscall(SYS_exit_group, status);
    }
}

EXPORTED void _Exit(int status) {
    _exit(status);
}

static void before_exec(void) {
    shim_load();
    find_real_functions();
    finish_recording();
}

static int after_failed_exec(int result) {
    resume_recording();
    return result;
}

/* Its parent ends by the C library's own _exit, which we do not see. */
EXPORTED int daemon(int nochdir, int noclose) {
    before_exec();
    return after_failed_exec(real.daemon(nochdir, noclose));
}

EXPORTED int kill(pid_t pid, int sig) {
    find_real_functions();
    bool may_stop_worker = sig == SIGTERM && pid > 0 && pid != getpid() && settings.records;
    return may_stop_worker ? live_stop_worker(pid, real.kill) : real.kill(pid, sig);
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[]) {
    before_exec();
    return after_failed_exec(real.execve(path, argv, envp));
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[]) {
    before_exec();
    return after_failed_exec(real.execvpe(file, argv, envp));
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[]) {
    before_exec();
    return after_failed_exec(real.fexecve(fd, argv, envp));
}

/* glibc has it from 2.34 on, as no more than this system call. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
EXPORTED int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags);

EXPORTED int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags) {
    before_exec();
    return after_failed_exec((int)syscall(SYS_execveat, fd, path, argv, envp, flags));
}

/* Loading may extend the environment, so it comes before `environ` is read. */
EXPORTED int execv(const char *path, char *const argv[]) {
    shim_load();
    return execve(path, argv, environ);
}

EXPORTED int execvp(const char *file, char *const argv[]) {
    shim_load();
    return execvpe(file, argv, environ);
}

typedef struct {
    Exec *exec;
    const char *program;
    const char *first;
    bool has_environment; /* after the NULL that ends the arguments */
} ListedExec;

/* On the stack, as malloc is not safe after vfork. */
static int exec_listed(ListedExec call, va_list rest) {
    va_list counting;
    va_copy(counting, rest);
    size_t count = 1;
    for (const char *next = call.first; next; next = va_arg(counting, const char *)) {
        count++;
    }
    va_end(counting);
    char **argv = alloca(count * sizeof *argv);
    argv[0] = (char *)call.first;
    for (size_t i = 1; i < count; i++) {
        argv[i] = va_arg(rest, char *);
    }
    shim_load();
    return call.exec(call.program, argv, call.has_environment ? va_arg(rest, char **) : environ);
}

EXPORTED int execl(const char *path, const char *arg, ...) {
    va_list rest;
    va_start(rest, arg);
    int result = exec_listed((ListedExec){execve, path, arg, false}, rest);
    va_end(rest);
    return result;
}

EXPORTED int execle(const char *path, const char *arg, ...) {
    va_list rest;
    va_start(rest, arg);
    int result = exec_listed((ListedExec){execve, path, arg, true}, rest);
    va_end(rest);
    return result;
}

EXPORTED int execlp(const char *file, const char *arg, ...) {
    va_list rest;
    va_start(rest, arg);
    int result = exec_listed((ListedExec){execvpe, file, arg, false}, rest);
    va_end(rest);
    return result;
}
