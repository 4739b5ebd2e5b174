// Looks to the shim like an R, Octave or Julia whose frames must not be read.

#include "scenario.h"

#if defined(AS_R)
void *R_GlobalContext;
#define EVALUATOR Rf_eval
#elif defined(AS_OCTAVE)
int current_line __asm__("_ZNK6octave14tree_evaluator12current_lineEv");
#define EVALUATOR _ZN6octave14tree_evaluator3runEv // NOLINT
#else
int jl_lineno;
#define EVALUATOR jl_run
#endif

void EVALUATOR(void);

__attribute__((noinline)) void EVALUATOR(void) {
    repeat_product(3);
    puts("finished");
    fflush(stdout);
    require(!ferror(stdout), "printing");
}

int main(void) {
    EVALUATOR();
    return EXIT_SUCCESS;
}
