// Processes that are stopped, killed, jumped out of or shut out of their trace.

#include "opscope.h"
#include "peak_memory.h"
#include "scenario.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void say_ready_and_wait(void) {
    puts("ready");
    require(getchar() == EOF, "waiting");
}

static void idle(const char *count) {
    distinct_products(number(count));
    say_ready_and_wait();
}

static void idle_then_more(const char *count) {
    idle(count);
    distinct_products(number(count));
}

// Prints the number of calls that it has finished, as the timer kills it.
static volatile long finished;

static void report_and_die(int unused) {
    (void)unused;
    char digits[20];
    size_t start = sizeof digits;
    for (long rest = finished; rest > 0; rest /= 10)
        digits[--start] = (char)('0' + rest % 10);
    if (write(1, digits + start, sizeof digits - start) > 0)
        raise(SIGKILL);
}

static void killed_at_work(const char *microseconds) {
    multiply(0);
    finished = 1;
    signal(SIGALRM, report_and_die);
    ualarm((useconds_t)number(microseconds), 0);
    for (;; finished++)
        multiply((int)finished);
}

static void stop_worker(const char *signal_number) {
    int done[2];
    require(pipe(done) == 0, "pipe");
    pid_t worker = fork();
    if (worker == 0) {
        distinct_products(30000);
        require(write(done[1], "", 1) == 1, "write");
        pause();
    }
    char byte;
    require(read(done[0], &byte, 1) == 1 && kill(worker, number(signal_number)) == 0, "kill");
    require(waitpid(worker, NULL, 0) == worker, "waitpid");
}

static sigjmp_buf restart;

static void jump(int signal_number) {
    siglongjmp(restart, signal_number);
}

static void time_outs(const char *signal_number) {
    static volatile int rounds;
    static timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number(signal_number)};
    require(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0, "timer_create");
    signal(event.sigev_signo, jump);
    multiply(0);
    sigsetjmp(restart, 1);
    if (rounds++ < 200) {
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 700000}, NULL);
        for (int seed = 0;; seed++)
            multiply(seed);
    }
    opscope_label("afterwards");
    repeat_product(1000);
}

static void become_daemon(const char *unused) {
    (void)unused;
    repeat_product(200);
    require(daemon(0, 1) == 0, "daemon");
    repeat_product(100);
}

static void fork_without_handlers(const char *how) {
    repeat_product(200);
    pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        repeat_product(100);
        strcmp(how, "exit") == 0 ? exit(0) : _exit(0);
    }
    require(waitpid(child, NULL, 0) == child, "waitpid");
    repeat_product(1);
}

static void shut_out(const char *how) {
    if (strcmp(how, "privileges") == 0)
        require(geteuid() == 0 ? setuid(65534) == 0 : system("chmod a-w trace.csv") == 0, how);
    else
        require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}) == 0, how);
    distinct_products(1000);
}

static void child_shut_out(const char *how) {
    repeat_product(1);
    if (fork() == 0) {
        shut_out(how);
        exit(0);
    }
    wait(NULL);
}

// No process that may write is left at the end.
static void parent_shut_out(const char *how) {
    if (fork() == 0) {
        repeat_product(1);
        exit(0);
    }
    wait(NULL);
    shut_out(how);
}

static void run_threads(int count, void *(*work)(void *)) {
    pthread_t threads[64];
    for (int i = 0; i < count; i++)
        require(pthread_create(&threads[i], NULL, work, NULL) == 0, "pthread_create");
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void *churn(void *unused) {
    distinct_products(100000);
    return unused;
}

static void busy_threads(const char *count) {
    puts("ready");
    run_threads(number(count), churn);
}

static pthread_barrier_t all_labelled;

static void *label_widely(void *unused) {
    for (int i = 0; i < 2000; i++) {
        char label[16];
        snprintf(label, sizeof label, "step %d", i);
        opscope_label(label);
        multiply(0);
    }
    pthread_barrier_wait(&all_labelled);
    return unused;
}

static void many_labels(const char *count) {
    pthread_barrier_init(&all_labelled, NULL, (unsigned)number(count));
    run_threads(number(count), label_widely);
    printf("%ld\n", peak_kibibytes());
}

enum { WINDOWS = 200, WINDOW_ROWS = 32, STEP = 8, WIDTH = 64 };
static float series[(WINDOWS * STEP + WINDOW_ROWS) * WIDTH], weights[WIDTH * WIDTH];
static _Atomic int next_window;
static int distinct_windows;

static void *take_windows(void *unused) {
    float out[WINDOW_ROWS * WIDTH];
    for (int window; (window = next_window++) < WINDOWS;) {
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, WINDOW_ROWS, WIDTH, WIDTH, 1,
                    series + (size_t)(window % distinct_windows) * STEP * WIDTH, WIDTH, weights,
                    WIDTH, 0, out, WIDTH);
        usleep((useconds_t)(clock() % 7 * 20));
    }
    return unused;
}

// Threads take overlapping windows from a queue. Of the 200, so many are distinct.
static void windows(const char *distinct) {
    unsigned seed = 1;
    for (size_t i = 0; i < sizeof series / sizeof *series; i++)
        series[i] = weights[i % ((size_t)WIDTH * WIDTH)] = (float)rand_r(&seed) / 1e9F;
    distinct_windows = number(distinct);
    run_threads(3, take_windows);
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {
        {"idle", idle},
        {"idle_then_more", idle_then_more},
        {"killed_at_work", killed_at_work},
        {"stop_worker", stop_worker},
        {"time_outs", time_outs},
        {"daemon", become_daemon},
        {"clone", fork_without_handlers},
        {"child_shut_out", child_shut_out},
        {"parent_shut_out", parent_shut_out},
        {"busy_threads", busy_threads},
        {"many_labels", many_labels},
        {"windows", windows},
        {NULL, NULL},
    };
    return run_scenario(scenarios, argc, argv);
}
