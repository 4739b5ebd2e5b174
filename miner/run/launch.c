#include "miner/run/launch.h"

#include "miner/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

const char NOTHING_RECORDED_CAUSES[] =
    "A program leaves no trace when the shim sees no BLAS call. Likely causes:\n"
    "  - it multiplies no matrices through BLAS (np.einsum by default and torch convolutions\n"
    "    use their own loops, and work on a GPU is not seen)\n"
    "  - its BLAS is linked statically (OPSCOPE_DEBUG=1 lists the libraries that were wrapped)\n"
    "  - LD_PRELOAD did not reach it (a wrong path, sudo, a setuid program, a container)\n"
    "  - the trace went elsewhere: see OPSCOPE_TRACE and the shim's line on standard error\n";

const char *variable_or_empty(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

void set_variable(const char *name, const char *value) {
    if (setenv(name, value, 1) != 0) {
        exit_without_memory();
    }
}

static void set_from_text(const char *name, Text *text) {
    char *value = text_release(text);
    set_variable(name, value);
    free(value);
}

void set_trace_path(const char *path) {
    Text pattern = {0};
    for (const char *at = path; *at; at++) {
        text_format(&pattern, "%s%c", *at == '%' ? "%" : "", *at);
    }
    set_from_text("OPSCOPE_TRACE", &pattern);
}

bool find_own_file(char path[PATH_MAX], Error *error) {
    return realpath("/proc/self/exe", path) ||
           fail(error, "cannot find this command's file: %s", strerror(errno));
}

static bool find_shim(char found[PATH_MAX], Error *error) {
    static const char *const folders[] = {INSTALLED_LIBRARY_FOLDER, "../lib"};
    char self[PATH_MAX];
    if (!find_own_file(self, error)) {
        return false;
    }
    self[base_name(self) - self] = '\0';
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        Text path = {0};
        text_format(&path, "%s%s/libopscope_shim.so", self, folders[i]);
        bool exists = realpath(text_string(&path), found) != NULL;
        text_free(&path);
        if (exists) {
            return true;
        }
    }
    return fail(error, "libopscope_shim.so is not in %s%s", self, folders[0]);
}

/* AddressSanitizer ends a program unless its runtime is the first library. The shim asks it not
 * to, but a program's own __asan_default_options takes the place of the shim's. */
static void allow_sanitizer_second(void) {
    const char *own = getenv("ASAN_OPTIONS");
    Text options = {0};
    text_format(&options, "verify_asan_link_order=0%s%s", own ? ":" : "", own ? own : "");
    set_from_text("ASAN_OPTIONS", &options);
}

bool preload_shim(Error *error) {
    char shim[PATH_MAX];
    if (!find_shim(shim, error)) {
        return false;
    }
    /* The others go first: a sanitizer's runtime insists on it. */
    const char *others = getenv("LD_PRELOAD");
    Text preload = {0};
    text_format(&preload, "%s%s", others ? others : "", others && *others ? ":" : "");
    if (strpbrk(shim, " :")) {
        /* LD_PRELOAD cannot quote these. The descriptor stays open for as long as we run. */
        int descriptor = open(shim, O_RDONLY | O_CLOEXEC);
        if (descriptor < 0) {
            text_free(&preload);
            return fail(error, "cannot open %s: %s", shim, strerror(errno));
        }
        text_format(&preload, "/proc/%ld/fd/%d", (long)getpid(), descriptor);
    } else {
        text_add(&preload, shim);
    }
    set_from_text("LD_PRELOAD", &preload);
    allow_sanitizer_second();
    return true;
}
