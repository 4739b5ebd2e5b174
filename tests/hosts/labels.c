// Labels, and names that CSV must quote.

#include "opscope.h"
#include "scenario.h"

#include <pthread.h>

static void from_awkward_file(const char *label);

static void *unlabelled_thread(void *unused) {
    repeat_product(4);
    return unused;
}

// One line makes all of the main thread's calls, and one buffer holds each label in turn.
static void phases(const char *unused) {
    (void)unused;
    static const char *const names[] = {"prefill", "decode", "prefill", "decode", "decode"};
    char label[16];
    repeat_product(1);
    for (volatile int i = 0; i < 5; i++) {
        snprintf(label, sizeof label, "%s", names[i]);
        opscope_label(label);
        memset(label, '?', sizeof label - 1);
        multiply(0);
    }
    pthread_t thread;
    pthread_create(&thread, NULL, unlabelled_thread, NULL);
    pthread_join(thread, NULL);
}

static void labelled(const char *label) {
    opscope_label(label);
    for (volatile int i = 0; i < 3; i++)
        multiply(0);
}

static void cleared(const char *unused) {
    labelled("set");
    opscope_label(*unused ? unused : NULL);
    repeat_product(2);
}

int main(int argc, char **argv) {
    static const struct scenario scenarios[] = {
        {"phases", phases},   {"labelled", labelled},
        {"cleared", cleared}, {"awkward_file", from_awkward_file},
        {NULL, NULL},
    };
    return run_scenario(scenarios, argc, argv);
}

#line 1 "commas, \"quotes\" and\nnewlines.c"
static void from_awkward_file(const char *label) {
    labelled(label);
    __asm__ volatile(""); // no tail call, which would leave no frame
}
