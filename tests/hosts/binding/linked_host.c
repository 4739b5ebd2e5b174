// Links a BLAS, and asks the loader about it: linked_host SCENARIO

#include "product.h"

#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

Gemm cblas_dgemm64_ __attribute__((weak));

static void use_if_present(Gemm *wide) {
    printf("%s %g\n", wide ? "wide" : "narrow", answer_of(wide ? wide : cblas_dgemm));
}

// As R's sessionInfo does, and libblastrampoline.
static void which_library(void) {
    char *symbol = must(dlsym(RTLD_DEFAULT, "cblas_dgemm"));
    Dl_info found;
    dladdr(symbol, &found);
    const char *slash = strrchr(found.dli_fname, '/');
    printf("%s %s %d %d %g\n", slash ? slash + 1 : found.dli_fname, found.dli_sname,
           symbol == (char *)cblas_dgemm, found.dli_saddr == symbol, answer_of(cblas_dgemm));
}

static ucontext_t main_context, fibre_context;
static double fibre_result;

// The call is the last thing that happens, so its arguments are the last words of the stack.
static void on_fibre(void) {
    static const double a = 3;
    cblas_dsyrk(COLUMN_MAJOR, UPPER, NO_TRANSPOSE, 1, 1, 1, &a, 1, 0, &fibre_result, 1);
}

static void fibre(void) {
    const size_t size = 1 << 20, guard = 1 << 16;
    char *stack = mmap(NULL, size + guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(stack, size, PROT_READ | PROT_WRITE);
    getcontext(&fibre_context);
    fibre_context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    fibre_context.uc_link = &main_context;
    makecontext(&fibre_context, on_fibre, 0);
    swapcontext(&main_context, &fibre_context);
    printf("%g\n", fibre_result);
}

int main(int argc, char **argv) {
    const char *scenario = argc > 1 ? argv[1] : "";
    if (strcmp(scenario, "weak_probe") == 0)
        use_if_present(cblas_dgemm64_);
    else if (strcmp(scenario, "dlsym_probe") == 0)
        use_if_present((Gemm *)dlsym(RTLD_DEFAULT, "cblas_dgemm64_"));
    else if (strcmp(scenario, "batch_probe") == 0)
        use_if_present((Gemm *)dlsym(RTLD_DEFAULT, "cblas_dgemm_batch"));
    else if (strcmp(scenario, "fibre") == 0)
        fibre();
    else
        which_library();
    return EXIT_SUCCESS;
}
