// Looks to the shim like a CPython of the version in its argument, whose frames must not be read.

#include "scenario.h"

const char *Py_GetVersion(void);
void *PyGILState_GetThisThreadState(void);
int PyCode_Addr2Line(void);
int Py_IsFinalizing(void);

char PyCode_Type;
static const char *version;

const char *Py_GetVersion(void) {
    return version;
}

void *PyGILState_GetThisThreadState(void) {
    abort();
}

int PyCode_Addr2Line(void) {
    abort();
}

int Py_IsFinalizing(void) {
    return 0;
}

int main(int argc, char **argv) {
    version = argv[argc - 1];
    repeat_product(3);
    return EXIT_SUCCESS;
}
