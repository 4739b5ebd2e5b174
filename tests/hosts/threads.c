// Threads that start, end, fork and get cancelled around BLAS calls.

#include "opscope.h"
#include "scenario.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 4 };

static sem_t under_way, stop;

static pthread_t start(void *(*body)(void *), const pthread_attr_t *attributes) {
    pthread_t thread;
    require(pthread_create(&thread, attributes, body, NULL) == 0, "pthread_create");
    return thread;
}

static void *join(pthread_t thread) {
    void *result = NULL;
    require(pthread_join(thread, &result) == 0, "pthread_join");
    return result;
}

static void run_workers(void *(*body)(void *)) {
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        workers[i] = start(body, NULL);
    for (int i = 0; i < WORKERS; i++)
        join(workers[i]);
}

static void *five_products(void *unused) {
    distinct_products(5);
    return unused;
}

static void *many_products(void *unused) {
    distinct_products(2000);
    return unused;
}

static void together(const char *unused) {
    (void)unused;
    run_workers(many_products);
}

static void short_lived(const char *rounds) {
    for (int round = 0; round < number(rounds); round++)
        run_workers(five_products);
}

// Announces its first 100 calls, and goes on until told to stop.
static void *keep_multiplying(void *unused) {
    opscope_label("announced");
    distinct_products(100);
    opscope_label("later");
    sem_post(&under_way);
    for (int seed = 0; sem_trywait(&stop) != 0; seed++)
        multiply(seed);
    return unused;
}

static void *multiply_then_block(void *unused) {
    opscope_label("announced");
    distinct_products(100);
    sem_post(&under_way);
    sem_wait(&stop);
    return unused;
}

static void running_at_exit(const char *how) {
    pthread_detach(start(keep_multiplying, NULL));
    pthread_detach(start(keep_multiplying, NULL));
    pthread_detach(start(multiply_then_block, NULL));
    for (int i = 0; i < 3; i++)
        sem_wait(&under_way);
    if (strcmp(how, "_exit") == 0)
        _exit(0);
}

static void fork_while_busy(const char *forks) {
    pthread_t workers[] = {start(keep_multiplying, NULL), start(keep_multiplying, NULL)};
    sem_wait(&under_way);
    sem_wait(&under_way);
    for (int i = 0; i < number(forks); i++) {
        pid_t child = fork();
        if (child == 0) {
            opscope_label("child");
            repeat_product(2);
            _exit(0);
        }
        int status = 0;
        require(waitpid(child, &status, 0) == child && status == 0, "the child");
    }
    sem_post(&stop);
    sem_post(&stop);
    join(workers[0]);
    join(workers[1]);
}

static pthread_key_t key;

// Asks to be called again, so that some call follows the shim's own clean-up of the thread.
static void multiply_in_destructor(void *rounds_left) {
    multiply(0);
    if (*(char *)rounds_left)
        pthread_setspecific(key, (char *)rounds_left + 1);
}

static void *arm_destructor(void *unused) {
    static char two_more[] = "..";
    multiply(0);
    pthread_setspecific(key, two_more);
    return unused;
}

static void key_destructors(const char *unused) {
    (void)unused;
    pthread_key_create(&key, multiply_in_destructor);
    run_workers(arm_destructor);
}

static void *outlive_main(void *unused) {
    outwait_buffering();
    return five_products(unused);
}

static void main_ends_first(const char *unused) {
    (void)unused;
    repeat_product(3);
    pthread_detach(start(outlive_main, NULL));
    pthread_exit(NULL);
}

// The process's first call is the deepest: it loads libraries and reads debug information.
static void small_stack(const char *kibibytes) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    size_t size = (size_t)number(kibibytes) * 1024, least = (size_t)sysconf(_SC_THREAD_STACK_MIN);
    require(pthread_attr_setstacksize(&attributes, size < least ? least : size) == 0, "stack size");
    join(start(many_products, &attributes));
}

// BLAS has no cancellation point, so the request must stay pending through every call.
static void *multiply_with_cancellation_pending(void *finished) {
    pthread_cancel(pthread_self());
    distinct_products(2000);
    *(int *)finished = 1;
    pthread_testcancel();
    return NULL;
}

static void cancellation(const char *unused) {
    (void)unused;
    int finished = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, multiply_with_cancellation_pending, &finished);
    require(join(thread) == PTHREAD_CANCELED, "cancelling");
    require(finished, "reaching the cancellation point");
    run_workers(five_products);
}

static void exit_with_cancellation_pending(const char *how) {
    repeat_product(3);
    pthread_cancel(pthread_self());
    if (strcmp(how, "_exit") == 0)
        _exit(7);
    exit(7);
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {
        {"together", together},
        {"short_lived", short_lived},
        {"running_at_exit", running_at_exit},
        {"fork_while_busy", fork_while_busy},
        {"key_destructors", key_destructors},
        {"main_ends_first", main_ends_first},
        {"small_stack", small_stack},
        {"cancellation", cancellation},
        {"exit_with_cancellation_pending", exit_with_cancellation_pending},
        {NULL, NULL},
    };
    sem_init(&under_way, 0, 0);
    sem_init(&stop, 0, 0);
    return run_scenario(scenarios, argc, argv);
}
