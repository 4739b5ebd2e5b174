// Programs for the cache. Each prints a digest of all that it computed. As host_clocked, they run
// on clocked_blas.c.

#include "scenario.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

void dgesv_(const int *, const int *, double *, const int *, int *, double *, const int *, int *);

// A result takes 128 KiB.
enum { ORDER = 128, AREA = ORDER * ORDER, DEPTH = 512, THREADS = 4 };

static uint64_t add_digest(uint64_t sum, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, &values[i], sizeof word);
        sum = ((sum ^ word) * 0x9e3779b97f4a7c15U) ^ sum >> 29;
    }
    return sum;
}

static void fill(double *values, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        values[i] = (double)(seed >> 11) / 0x1p53 - 0.5;
    }
}

static _Thread_local double lhs[ORDER * DEPTH], rhs[ORDER * DEPTH], out[AREA];

// Equal seeds give equal products.
static uint64_t large_product(uint64_t sum, int seed) {
    fill(lhs, (size_t)ORDER * DEPTH, (uint64_t)seed + 1);
    fill(rhs, (size_t)ORDER * DEPTH, 0);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, ORDER, ORDER, DEPTH, 1, lhs, ORDER, rhs,
                DEPTH, 0, out, ORDER); // site: product
    return add_digest(sum, out, AREA);
}

static uint64_t go_round(int first, int distinct, int rounds) {
    uint64_t sum = 0;
    for (int i = 0; i < distinct * rounds; i++)
        sum = large_product(sum, first + i % distinct);
    return sum;
}

static void show(uint64_t sum) {
    printf("%016lx\n", sum);
}

static void cycle(const char *distinct) {
    show(go_round(0, number(distinct), 10));
}

static void once_each(const char *distinct) {
    show(go_round(0, number(distinct), 1));
}

// Then a second cycle, for which the first must make room.
static void phases(const char *distinct) {
    show(go_round(0, number(distinct), 10));
    show(go_round(1000, number(distinct), 20));
}

static void solve_in_steps(int count, int steps_per_matrix) {
    static double matrix[AREA], state[ORDER];
    int order = ORDER, one = 1, pivots[ORDER] = {0}, info = 1;
    fill(state, ORDER, 1);
    for (int i = 0; i < count; i++) {
        fill(matrix, AREA, 2 + (uint64_t)(i / steps_per_matrix));
        state[0] += i;
        dgesv_(&order, &one, matrix, &order, pivots, state, &order, &info); // site: solve
        require(info == 0, "the solve");
    }
    show(add_digest(add_digest((uint64_t)pivots[7], matrix, AREA), state, ORDER));
}

static void steps(const char *count) {
    solve_in_steps(number(count), number(count));
}

static void pairs(const char *count) {
    solve_in_steps(2 * number(count), 2);
}

// Each matrix comes at two sites, and never again.
static void twice(const char *count) {
    static double matrix[AREA], state[ORDER];
    int order = 48, one = 1, pivots[ORDER] = {0}, info = 1;
    for (int i = 0; i < number(count); i++) {
        fill(matrix, AREA, (uint64_t)i);
        fill(state, ORDER, 1);
        dgesv_(&order, &one, matrix, &order, pivots, state, &order, &info);
        fill(matrix, AREA, (uint64_t)i);
        dgesv_(&order, &one, matrix, &order, pivots, state, &order, &info);
    }
    show(add_digest(0, state, ORDER));
}

#ifdef CLOCKED
extern const double *latest_result;

// The columns of rhs differ in their first element alone, and so look alike to a probe.
static void alike(const char *count) {
    for (size_t i = 0; i < (size_t)ORDER * DEPTH; i++)
        rhs[i] = 1;
    for (int i = 0; i < number(count); i++) {
        fill(lhs, (size_t)ORDER * DEPTH, (uint64_t)i);
        for (size_t column = 0; column < ORDER; column++)
            rhs[column * DEPTH] = (double)column;
        latest_result = NULL;
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, ORDER, ORDER, DEPTH, 1, lhs, ORDER,
                    rhs, DEPTH, 0, out, ORDER);
        puts(latest_result == out ? "the library got this very call" : "it did not");
    }
}
#endif

static void *cycle_on_thread(void *sum) {
    *(uint64_t *)sum = go_round(0, 5, 6);
    return NULL;
}

static void threads(const char *unused) {
    (void)unused;
    pthread_t workers[THREADS];
    uint64_t sums[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&workers[i], NULL, cycle_on_thread, &sums[i]) == 0, "a thread");
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i], NULL);
        show(sums[i]);
    }
}

static void *cycle_until_cancelled(void *unused) {
    for (int i = 0;; i++) {
        large_product(0, i % 7);
        pthread_testcancel();
    }
    return unused;
}

static void cycle_in_child(void) {
    pid_t child = fork();
    if (child == 0) {
        show(go_round(0, 3, 1));
        _exit(0);
    }
    int status = 1;
    require(waitpid(child, &status, 0) == child && status == 0, "the child");
}

// Forks alone, and then while another thread uses the cache, and cancels that thread.
static void forks(const char *unused) {
    (void)unused;
    show(go_round(0, 3, 3));
    cycle_in_child();
    pthread_t worker;
    require(pthread_create(&worker, NULL, cycle_until_cancelled, NULL) == 0, "a thread");
    for (int i = 0; i < 10; i++)
        cycle_in_child();
    pthread_cancel(worker);
    pthread_join(worker, NULL);
    show(go_round(0, 7, 1));
}

static sigjmp_buf timed_out;

static void jump_out(int number) {
    siglongjmp(timed_out, number);
}

static void timeouts(const char *unused) {
    (void)unused;
    signal(SIGALRM, jump_out);
    for (volatile int i = 0; i < 100; i++) {
        if (sigsetjmp(timed_out, 1) == 0) {
            setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200 + 13 * i}, NULL);
            go_round(0, 2, 1000);
        }
    }
    show(go_round(0, 4, 2));
}

// Fills its address space up to a limit, and then needs the little that is left.
static void crowded(const char *unused) {
    (void)unused;
    const size_t chunk = 1 << 20;
    show(go_round(0, 1, 1));
    require(setrlimit(RLIMIT_AS, &(struct rlimit){1U << 30, 1U << 30}) == 0, "the limit");
    void *spare = mmap(NULL, 8 * chunk, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    while (mmap(NULL, chunk, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {
    }
    munmap(spare, 8 * chunk);
    outwait_buffering();
    outwait_buffering();
    show(go_round(0, 60, 2));
    require(mmap(NULL, 7 * chunk, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED,
            "the last allocation");
}

static void killed(const char *unused) {
    (void)unused;
    cycle("2");
    raise(SIGKILL);
}

int main(int argc, char **argv) {
    static const struct scenario table[] = {{"cycle", cycle},
                                            {"once_each", once_each},
                                            {"phases", phases},
                                            {"steps", steps},
                                            {"threads", threads},
                                            {"forks", forks},
                                            {"timeouts", timeouts},
                                            {"crowded", crowded},
                                            {"killed", killed},
                                            {"pairs", pairs},
                                            {"twice", twice},
#ifdef CLOCKED
                                            {"alike", alike},
#endif
                                            {0}};
    return run_scenario(table, argc, argv);
}
