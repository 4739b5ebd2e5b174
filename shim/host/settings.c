#include "shim/host/settings.h"

#include "core/base/clock.h"
#include "core/base/mix.h"
#include "core/cache/options.h"
#include "core/cache/totals.h"
#include "core/content/fingerprint.h"
#include "shim/host/message.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

Settings settings;

/* The first of each is the default. */
static const char *const DETAIL_NAMES[] = {"auto", "counts", "full", NULL};
static const char *const SKETCH_NAMES[] = {"auto", "off", "all", NULL};

enum { MOST_COMPLAINTS = 4 };

static struct { const char *name, *value, *complaint; } complaints[MOST_COMPLAINTS];
static size_t complaint_count;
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
    return is_switched_on(variable(name));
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

static void complain(const char *name, const char *complaint) {
    if (variable(name)[0]) {
        complaints[complaint_count].name = name;
        complaints[complaint_count].value = keep(variable(name));
        complaints[complaint_count++].complaint = complaint;
    }
}

static unsigned choose(const char *name, const char *const *choices, const char *complaint) {
    const char *value = variable(name);
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(value, choices[i]) == 0) {
            return i;
        }
    }
    complain(name, complaint);
    return 0;
}

static uint64_t size_in(const char *name) {
    uint64_t bytes;
    if (parse_size(variable(name), &bytes)) {
        return bytes;
    }
    complain(name, "a size such as 512M; using the default");
    return 0;
}

uint64_t environment_digest(const char *const *prefixes) {
    uint64_t sum = 0;
    for (char **entry = environ; entry && *entry; entry++) {
        for (const char *const *prefix = prefixes; *prefix; prefix++) {
            if (strncmp(*entry, *prefix, strlen(*prefix)) == 0) {
                sum += fingerprint_bytes(0, span_of(*entry));
            }
        }
    }
    return nonzero(sum);
}

static CacheSettings load_cache_settings(void) {
    const char *place = variable("OPSCOPE_CACHE");
    if (!turns_cache_on(place)) {
        return (CacheSettings){.folder = "", .totals = ""};
    }
    return (CacheSettings){.is_on = true,
                           .folder = names_folder(place) ? keep(place) : "",
                           .totals = keep(variable(TOTALS_VARIABLE)),
                           .bytes = size_in("OPSCOPE_CACHE_SIZE"),
                           .folder_bytes = size_in("OPSCOPE_FOLDER_SIZE"),
                           .level = is_on("OPSCOPE_EQUIVALENT") ? LEVEL_EQUIVALENT
                                    : is_on("OPSCOPE_ROUNDING") ? LEVEL_ROUNDING
                                                                : LEVEL_SAME_BITS,
                           .counts_reasons = is_on("OPSCOPE_STATS"),
                           .verifies = is_on("OPSCOPE_VERIFY"),
                           .serves_all = is_on("OPSCOPE_SERVE_ALL"),
                           .tunables = fingerprint_bytes(0, span_of(variable("GLIBC_TUNABLES")))};
}

/* Not printf, whose pages a process that never prints would have to load. */
static void add_hexadecimal(Text *text, uint64_t number) {
    for (int shift = 60; shift >= 0; shift -= 4) {
        text_append(text, (Span){&"0123456789abcdef"[number >> shift & 15], 1});
    }
}

/* Our own value is "opscope-BEGAN-ID@FOLDER", so descendants find the trace wherever they start. */
static void join_run(Settings *loaded) {
    uint64_t now = calendar_ns();
    if (!variable("OPSCOPE_RUN")[0]) {
        static Text assignment;
        assignment = (Text){0};
        loaded->first_pid = getpid();
        text_add(&assignment, "OPSCOPE_RUN=opscope-");
        add_hexadecimal(&assignment, now);
        text_add(&assignment, "-");
        add_hexadecimal(&assignment, mix(clock_ns(), (uint64_t)loaded->first_pid));
        text_add(&assignment, "@");
        text_add(&assignment, loaded->start_folder);
        if (!assignment.failed) {
            export_variable(assignment.data);
        }
    }
    const char *run = variable("OPSCOPE_RUN");
    const char *folder =
        strncmp(run, "opscope-", strlen("opscope-")) == 0 ? strstr(run, "@/") : NULL;
    char *end = NULL;
    uint64_t began =
        folder && !loaded->first_pid ? strtoull(run + strlen("opscope-"), &end, 16) : 0;
    loaded->began = end && *end == '-' && began > 0 && began < now ? began : now;
    loaded->run = fingerprint_bytes(0, span_of(run));
    loaded->run_folder = folder ? keep(folder + 1) : loaded->start_folder;
}

void settings_load_early(void) {
    settings.debug = is_on("OPSCOPE_DEBUG");
}

void settings_load(void) {
    char folder[PATH_MAX];
    complaint_count = 0;
    Settings loaded = {
        .runner = keep(variable("OPSCOPE_RUNNER")),
        .is_asleep = is_on("OPSCOPE_ASLEEP"),
        .debug = is_on("OPSCOPE_DEBUG"),
        .run_folder = "",
        .trace = keep(variable("OPSCOPE_TRACE")),
        .label = keep(variable("OPSCOPE_LABEL")),
        .blas = keep(variable("OPSCOPE_BLAS")),
        .launch = read_launch(variable),
        .start_folder = keep(getcwd(folder, sizeof folder) ? folder : ""),
        .detail =
            (Detail)choose("OPSCOPE_DETAIL", DETAIL_NAMES, "counts, auto or full; using auto"),
        .sketch =
            (SketchMode)choose("OPSCOPE_SKETCH", SKETCH_NAMES, "off, auto or all; using auto"),
        .cache = load_cache_settings(),
        .watches = is_on("OPSCOPE_WATCH"),
        .surveys = is_on("OPSCOPE_SURVEY"),
        .quiet = is_on("OPSCOPE_QUIET"),
    };
    loaded.cache.is_on &= !loaded.is_asleep;
    loaded.records = !loaded.is_asleep && (!loaded.cache.is_on || loaded.trace[0]);
    if (!loaded.is_asleep) {
        join_run(&loaded);
    }
    /* Word by word, since other threads may be reading the earlier ones. */
    for (size_t i = 0; i < sizeof settings / sizeof(uintptr_t); i++) {
        uintptr_t word;
        memcpy(&word, (const char *)&loaded + i * sizeof word, sizeof word);
        __atomic_store_n((uintptr_t __attribute__((may_alias)) *)&settings + i, word,
                         __ATOMIC_RELAXED);
    }
}

void settings_warn(void) {
    static atomic_bool warned;
    if (atomic_exchange(&warned, true)) {
        return;
    }
    for (size_t i = 0; i < complaint_count; i++) {
        message(complaints[i].name, "=", complaints[i].value, " is not ", complaints[i].complaint,
                NULL);
    }
}

const char *detail_name(Detail detail) {
    return DETAIL_NAMES[detail];
}

const char *sketch_mode_name(SketchMode mode) {
    return SKETCH_NAMES[mode];
}
