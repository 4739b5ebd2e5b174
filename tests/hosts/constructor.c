// A library that multiplies as it loads and unloads. Linked to a program, it does so before the
// shim's constructor and after its destructor.

#include "scenario.h"

int constructor_has_run(void);

static int has_run;

int constructor_has_run(void) {
    return has_run;
}

__attribute__((constructor)) static void on_load(void) {
    multiply(0);
    has_run = 1;
}

__attribute__((destructor)) static void on_unload(void) {
    multiply(0);
}
