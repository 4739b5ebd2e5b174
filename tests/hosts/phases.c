// Spends set amounts of processor time in functions of its own, with products between them.
#include "scenario.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Each has its own seed, or the compiler would make one function of them.
#define BUSY(name, seed)                                                                           \
    void name(double seconds);                                                                     \
    __attribute__((noinline)) void name(double seconds) {                                          \
        volatile unsigned value = seed;                                                            \
        for (double end = processor_seconds() + seconds; processor_seconds() < end;)               \
            for (int i = 0; i < 200000; i++)                                                       \
                value = value * 3 + (seed);                                                        \
    }

BUSY(assemble, 1)
BUSY(smooth, 2)
BUSY(dgemm_kernel_ZEN, 3)
BUSY(fftw_execute, 4)
BUSY(dnnl_primitive_execute, 5)

static void between(const char *unused) {
    (void)unused;
    static float a[ELEMENTS];
    for (int i = 0; i < 4; i++) {
        cblas_sgemv(CblasColMajor, CblasNoTrans, 2, 2, 1, a, 2, a + 8, 1, 0, a + 16, 1); // first
        assemble(0.15);
        cblas_sgemv(CblasColMajor, CblasNoTrans, 3, 3, 1, a, 3, a + 8, 1, 0, a + 16, 1); // second
        smooth(0.05);
    }
}

static void *assemble_too(void *unused) {
    assemble(0.4);
    return unused;
}

static void workers(const char *unused) {
    (void)unused;
    pthread_t thread;
    pid_t child = fork();
    if (child == 0) {
        smooth(0.4);
        _exit(0);
    }
    pthread_create(&thread, NULL, assemble_too, NULL);
    pthread_join(thread, NULL);
    waitpid(child, NULL, 0);
}

static void foreign(const char *unused) {
    (void)unused;
    dgemm_kernel_ZEN(0.2);
    fftw_execute(0.2);
    dnnl_primitive_execute(0.2);
}

static void asleep(const char *unused) {
    (void)unused;
    multiply(0);
    outwait_buffering();
    outwait_buffering();
}

static int count_entries(const char *path) {
    int count = 0;
    DIR *folder = opendir(path);
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

// Any signal stays pending.
static void watchful(const char *unused) {
    (void)unused;
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    assemble(0.3);
    sigpending(&signals);
    printf("%d %d %d\n", sigisemptyset(&signals), count_entries("/proc/self/task"),
           count_entries("/proc/self/fd"));
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {{"between", between},   {"workers", workers},
                                                {"foreign", foreign},   {"asleep", asleep},
                                                {"watchful", watchful}, {0}};
    return run_scenario(scenarios, argc, argv);
}
