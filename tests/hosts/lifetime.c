// Multiplies before, in and after main. With constructor.c, that makes six calls.

#include "scenario.h"

int constructor_has_run(void);

__attribute__((constructor)) static void before_main(void) {
    multiply(0);
}

__attribute__((destructor)) static void after_main(void) {
    multiply(0);
}

static void on_exit_handler(void) {
    multiply(0);
}

int main(void) {
    require(constructor_has_run(), "the library's constructor");
    atexit(on_exit_handler);
    multiply(0);
    return EXIT_SUCCESS;
}
