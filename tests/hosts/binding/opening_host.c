// Links no BLAS, and gets at one through the loader: opening_host SCENARIO [LIBRARY [FUNCTION]]

#include "product.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

extern void *early_plugin __attribute__((weak));

static const char *library, *function;

static void *open_library(const char *name, int flags) {
    return must(dlopen(name, flags));
}

static Gemm *gemm_in(void *handle, const char *name) {
    return (Gemm *)must(dlsym(handle, name));
}

static void call(void) {
    printf("%g\n", ask(open_library(library, RTLD_NOW), function));
}

static void deep_binding(void) {
    open_library("libmock2.so", RTLD_NOW | RTLD_GLOBAL);
    printf("%g\n", ask(open_library(library, RTLD_LAZY | RTLD_DEEPBIND), function));
}

static void by_handle(void) {
    printf("%g\n", answer_of(gemm_in(open_library(library, RTLD_LAZY), "cblas_dgemm")));
}

static void by_version(void) {
    void *handle = open_library(library, RTLD_LAZY);
    printf("%g ", answer_of((Gemm *)must(dlvsym(handle, "cblas_dgemm", "OLD"))));
    printf("%g\n", answer_of(gemm_in(handle, "cblas_dgemm")));
}

static void namesakes(void) {
    void *handle = open_library(library, RTLD_LAZY);
    printf("%g %g %d\n", ask(handle, "dgemm"), ask(handle, "DGEMM"),
           *(int *)must(dlsym(handle, "sgemm_")));
}

static void tail_calls_with(int flags) {
    void *first = open_library("libplugin1.so", flags);
    void *second = open_library("libplugin2.so", flags);
    printf("%g ", answer_of(gemm_in(first, "tail_call")));
    printf("%g\n", answer_of(gemm_in(second, "tail_call")));
}

static void tail_calls(void) {
    tail_calls_with(RTLD_NOW);
}

static void lazy_tail_calls(void) {
    tail_calls_with(RTLD_LAZY);
}

// One call site meets a second BLAS after the first has gone, and its pages are out of reach.
static void reload(void) {
    for (volatile int round = 0; round < 2; round++) {
        printf("%g\n", answer_of(gemm_in(early_plugin, "tail_call")));
        Dl_info blas;
        dladdr(dlsym(early_plugin, "inner_call"), &blas);
        dlclose(early_plugin);
        (void)mmap(blas.dli_fbase, 1 << 14, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        early_plugin = open_library("libplugin2.so", RTLD_NOW);
    }
}

static void *load_over_and_over(void *wrong) {
    for (int round = 0; round < 1500; round++) {
        int which = round % 2;
        void *plugin = open_library(which ? "libplugin2.so" : "libplugin1.so",
                                    round % 4 < 2 ? RTLD_LAZY : RTLD_NOW);
        *(int *)wrong += ask(plugin, "plain_call") != 1 + which;
        dlclose(plugin);
    }
    return NULL;
}

static void load_cycles(void) {
    pthread_t threads[4];
    int wrong[4] = {0};
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, load_over_and_over, &wrong[i]);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    printf("%d\n", wrong[0] + wrong[1] + wrong[2] + wrong[3]);
}

// Opens libNAME0.so, libNAME1.so and so on, as many as there are.
static void open_many(void) {
    char name[64];
    void *handle = NULL;
    for (int i = 0; snprintf(name, sizeof name, "%s%d.so", library, i) > 0; i++) {
        void *next = dlopen(name, RTLD_NOW);
        if (!next)
            break;
        if (handle && strcmp(function, "close") == 0)
            dlclose(handle);
        handle = next;
    }
    printf("%g\n", answer_of(gemm_in(handle, "cblas_dgemm")));
}

static void only_open(void) {
    puts(open_library(library, RTLD_NOW) ? "open" : "");
}

static void other_namespace(void) {
    printf("%g\n", ask(must(dlmopen(LM_ID_NEWLM, library, RTLD_NOW)), function));
}

// As a hardened service does, it forbids pages that are both writable and executable.
static void hardened(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PROT_READ | PROT_WRITE | PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        exit(EXIT_FAILURE);
    by_handle();
}

static void protections(void) {
    open_library(library, RTLD_NOW);
    FILE *maps = must(fopen("/proc/self/maps", "r"));
    // A line for each page, as the kernel may leave a range split where it was changed.
    for (char line[4096], *rest; fgets(line, sizeof line, maps);) {
        unsigned long page = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
        for (; page < end && (strstr(line, "libmock") || strstr(line, library)); page += 4096)
            printf("%.4s %s", rest + 1, strrchr(line, '/') + 1);
    }
    fclose(maps);
}

#define SCENARIO(name) {#name, name},

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        // clang-format off
        SCENARIO(call) SCENARIO(deep_binding) SCENARIO(by_handle) SCENARIO(by_version)
        SCENARIO(namesakes) SCENARIO(tail_calls) SCENARIO(lazy_tail_calls) SCENARIO(reload)
        SCENARIO(load_cycles) SCENARIO(open_many) SCENARIO(only_open) SCENARIO(other_namespace)
        SCENARIO(hardened) SCENARIO(protections)
        // clang-format on
    };
    library = argc > 2 ? argv[2] : "libplugin1.so";
    function = argc > 3 ? argv[3] : "plain_call";
    for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return EXIT_SUCCESS;
        }
    }
    return 2;
}
