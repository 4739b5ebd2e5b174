#include "shim/host/spare_stack.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

typedef struct {
    char stack[1 << 20];
    ucontext_t host, own;
} Spare;

void run_on_spare_stack(void (*work)(void *), void *argument) {
    Spare *volatile spare = mmap(NULL, sizeof *spare, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (spare == MAP_FAILED) {
        return;
    }
    /* Not swapcontext, about which AddressSanitizer warns in the host's output. */
    volatile bool has_started = false;
    getcontext(&spare->host);
    if (!has_started) {
        has_started = true;
        getcontext(&spare->own);
        sigfillset(&spare->own.uc_sigmask);
        spare->own.uc_stack = (stack_t){.ss_sp = spare->stack, .ss_size = sizeof spare->stack};
        spare->own.uc_link = &spare->host;
        /* glibc passes whole words on both of our processors. */
        makecontext(&spare->own, (void (*)(void))work, 1, argument);
        setcontext(&spare->own);
    }
    munmap(spare, sizeof *spare);
}
