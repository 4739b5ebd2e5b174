#include "shim/host/settings.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/host/clock.h"
#include "shim/host/message.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

Settings settings;

/* The first of each is the default. */
static const char *const DETAIL_NAMES[] = {"auto", "counts", "full", NULL};
static const char *const SKETCH_NAMES[] = {"auto", "off", "all", NULL};

static const char *bad_detail, *bad_sketch;
static char **extended_environment;

/* Not getenv and setenv: bash has its own, which do not work before its main. */
static const char *variable(const char *name) {
    size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return "";
}

static bool is_on(const char *name) {
    const char *value = variable(name);
    return value[0] && strcmp(value, "0") != 0;
}

/* Takes over a "NAME=value" string, in place of any variable of that name. */
static void export_variable(char *assignment) {
    size_t count = 0;
    while (environ && environ[count]) {
        count++;
    }
    extended_environment = calloc(count + 2, sizeof *extended_environment);
    if (!extended_environment) {
        return;
    }
    char **next = extended_environment;
    for (size_t i = 0; i < count; i++) {
        if (strncmp(environ[i], assignment, strcspn(assignment, "=") + 1) != 0) {
            *next++ = environ[i];
        }
    }
    *next = assignment;
    environ = extended_environment;
}

/* A host may overwrite its environment, as setproctitle does. */
static const char *keep(const char *value) {
    const char *copy = value[0] ? strdup(value) : NULL;
    return copy ? copy : "";
}

static unsigned choose(const char *name, const char *const *choices, const char **bad) {
    const char *value = variable(name);
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(value, choices[i]) == 0) {
            return i;
        }
    }
    *bad = value[0] ? keep(value) : NULL;
    return 0;
}

static const char *launcher_rank(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    /* A batch script has SLURM_PROCID too, but only srun's tasks have a step. */
    const char *rank = variable("SLURM_STEP_ID")[0] ? variable("SLURM_PROCID") : "";
    for (size_t i = sizeof names / sizeof *names; i-- > 0;) {
        rank = variable(names[i])[0] ? variable(names[i]) : rank;
    }
    return rank[0] && rank[strspn(rank, "0123456789")] ? "" : rank;
}

/* Not printf, whose pages a process that never prints would have to load. */
static void add_hexadecimal(Text *text, uint64_t number) {
    for (int shift = 60; shift >= 0; shift -= 4) {
        text_append(text, (Span){&"0123456789abcdef"[number >> shift & 15], 1});
    }
}

/* Our own value is "opscope-BEGAN-ID@FOLDER", so descendants find the trace wherever they start. */
static void join_run(void) {
    uint64_t now = calendar_ns();
    if (!variable("OPSCOPE_RUN")[0]) {
        static Text assignment;
        settings.first_pid = getpid();
        text_add(&assignment, "OPSCOPE_RUN=opscope-");
        add_hexadecimal(&assignment, now);
        text_add(&assignment, "-");
        add_hexadecimal(&assignment, mix(clock_ns(), (uint64_t)settings.first_pid));
        text_add(&assignment, "@");
        text_add(&assignment, settings.start_folder);
        if (!assignment.failed) {
            export_variable(assignment.data);
        }
    }
    const char *run = variable("OPSCOPE_RUN");
    const char *folder =
        strncmp(run, "opscope-", strlen("opscope-")) == 0 ? strstr(run, "@/") : NULL;
    char *end = NULL;
    uint64_t began =
        folder && !settings.first_pid ? strtoull(run + strlen("opscope-"), &end, 16) : 0;
    settings.began = end && *end == '-' && began > 0 && began < now ? began : now;
    settings.run = fingerprint_bytes(0, span_of(run));
    settings.run_folder = folder ? keep(folder + 1) : settings.start_folder;
}

void settings_load_early(void) {
    settings.debug = is_on("OPSCOPE_DEBUG");
}

void settings_load(void) {
    const char *folder = getcwd(NULL, 0);
    settings = (Settings){
        .trace = keep(variable("OPSCOPE_TRACE")),
        .label = keep(variable("OPSCOPE_LABEL")),
        .blas = keep(variable("OPSCOPE_BLAS")),
        .rank = keep(launcher_rank()),
        .start_folder = folder ? folder : "",
        .detail = (Detail)choose("OPSCOPE_DETAIL", DETAIL_NAMES, &bad_detail),
        .sketch = (SketchMode)choose("OPSCOPE_SKETCH", SKETCH_NAMES, &bad_sketch),
        .quiet = is_on("OPSCOPE_QUIET"),
    };
    settings_load_early();
    join_run();
}

void settings_warn(void) {
    static atomic_bool warned;
    if (atomic_exchange(&warned, true)) {
        return;
    }
    if (bad_detail) {
        message("OPSCOPE_DETAIL=", bad_detail, " is not counts, auto or full; using auto", NULL);
    }
    if (bad_sketch) {
        message("OPSCOPE_SKETCH=", bad_sketch, " is not off, auto or all; using auto", NULL);
    }
}

const char *detail_name(Detail detail) {
    return DETAIL_NAMES[detail];
}

const char *sketch_mode_name(SketchMode mode) {
    return SKETCH_NAMES[mode];
}
