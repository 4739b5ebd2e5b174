#include "miner/run/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char NOTHING_RECORDED_CAUSES[] =
    "A program leaves no trace when the shim sees no BLAS call. Likely causes:\n"
    "  - it multiplies no matrices through BLAS (np.einsum by default and torch convolutions\n"
    "    use their own loops, which only the launcher can sample; a GPU is not seen)\n"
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

void set_owned_variable(const char *name, char *value) {
    set_variable(name, value);
    free(value);
}

char **copy_environment(void) {
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    return memcpy(allocate(count + 1, sizeof *environ), (void *)environ, count * sizeof *environ);
}

char **change_environment(char **environment, const char *entry) {
    size_t length = strcspn(entry, "=");
    size_t count = 0;
    for (char **old = environment; *old; old++) {
        if (strncmp(*old, entry, length) != 0 || (*old)[length] != '=') {
            environment[count++] = *old;
        }
    }
    environment = checked(realloc((void *)environment, (count + 2) * sizeof *environment));
    environment[count] = entry[length] ? (char *)entry : NULL;
    environment[count + 1] = NULL;
    return environment;
}

void set_trace_path(const char *path) {
    Text pattern = {0};
    for (const char *at = path; *at; at++) {
        text_format(&pattern, "%s%c", *at == '%' ? "%" : "", *at);
    }
    set_owned_variable("OPSCOPE_TRACE", text_release(&pattern));
}

bool find_own_file(char path[PATH_MAX], Error *error) {
    return realpath("/proc/self/exe", path) ||
           fail(error, "cannot find this command's file: %s", strerror(errno));
}

bool find_shim(char found[PATH_MAX], Error *error) {
    static const char *const folders[] = {INSTALLED_LIBRARY_FOLDER, "../lib"};
    char self[PATH_MAX];
    if (!find_own_file(self, error)) {
        return false;
    }
    self[base_name(self) - self] = '\0';
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char *path = format_string("%s%s/libopscope_shim.so", self, folders[i]);
        bool exists = realpath(path, found) != NULL;
        free(path);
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
    format_variable("ASAN_OPTIONS", "verify_asan_link_order=0%s%s", own ? ":" : "", own ? own : "");
}

bool preload_shim(Error *error) {
    char shim[PATH_MAX];
    if (!find_shim(shim, error)) {
        return false;
    }
    if (strpbrk(shim, " :")) {
        /* LD_PRELOAD cannot quote these. The descriptor stays open for as long as we run. */
        int descriptor = open(shim, O_RDONLY | O_CLOEXEC);
        if (descriptor < 0) {
            return fail(error, "cannot open %s: %s", shim, strerror(errno));
        }
        (void)snprintf(shim, sizeof shim, "/proc/%ld/fd/%d", (long)getpid(), descriptor);
    }
    /* The others go first: a sanitizer's runtime insists on it. */
    const char *others = variable_or_empty("LD_PRELOAD");
    format_variable("LD_PRELOAD", "%s%s%s", others, others[0] ? ":" : "", shim);
    allow_sanitizer_second();
    return true;
}
