// Prints how often BLAS calls used the heap, and how often an alarm could have jumped out of it.

#include "scenario.h"

#include <pthread.h>
#include <signal.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");
void real_free(void *memory) __asm__("__libc_free");

static volatile int uses, exposed_uses;

static void note_use(void) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    uses++;
    exposed_uses += !sigismember(&blocked, SIGALRM);
}

void *malloc(size_t size) {
    note_use();
    return real_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    note_use();
    return real_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    note_use();
    return real_realloc(ptr, size);
}

void free(void *ptr) {
    if (ptr)
        note_use();
    real_free(ptr);
}

int main(void) {
    uses = exposed_uses = 0;
    distinct_products(5000);
    return printf("%d %d\n", uses, exposed_uses) < 0;
}
