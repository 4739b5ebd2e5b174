#include "miner/doctor/checkup.h"

#include "miner/doctor/gemm_rate.h"
#include "miner/findings/causes.h"
#include "miner/run/child.h"
#include "miner/run/launch.h"
#include "miner/run/relay.h"
#include "miner/trial/installed.h"
#include "miner/trial/scratch_trace.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_WORDS = 3 };

/* An interpreter that is named alone is given the least that loads its linear algebra. */
static void complete(char **command, const char *words[MOST_WORDS + 1]) {
    static const char *const ARGUMENTS[][MOST_WORDS] = {
        {"python*", "-c",
         "import contextlib as c, numpy\nwith c.suppress(ImportError): import scipy.linalg"},
        {"Rscript", "-e", "invisible(chol(1))"},
        {"R", "-e", "invisible(chol(1))"},
        {"octave*", "--eval", "1;"},
        {"julia", "-e", "using LinearAlgebra; det(rand(9, 9))"},
    };
    words[0] = command[0];
    for (size_t i = 0; i < sizeof ARGUMENTS / sizeof *ARGUMENTS; i++) {
        if (fnmatch(ARGUMENTS[i][0], base_name(command[0]), 0) == 0) {
            words[1] = ARGUMENTS[i][1];
            words[2] = ARGUMENTS[i][2];
        }
    }
}

/* With no program, this command stands in for one that is linked to the system's libraries. */
static bool run_program(Checkup *checkup, char **command, Error *error) {
    char self[PATH_MAX];
    const char *words[MOST_WORDS + 1] = {0};
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    Child child = {.command = command[0] && command[1] ? command : (char *const *)words,
                   .streams[STDOUT_FILENO] = nothing};
    if (command[0]) {
        complete(command, words);
    } else if (find_own_file(self, error)) {
        memcpy((void *)words, (const char *[]){self, "--version"}, 2 * sizeof *words);
        format_variable("LD_PRELOAD", "%s:libblas.so.3:liblapack.so.3",
                        variable_or_empty("LD_PRELOAD"));
        child.streams[STDERR_FILENO] = nothing;
    }
    bool ran = child.command[0] && run_child(&child, error);
    close(nothing);
    release_signals();
    checkup->status = child.status;
    return ran && (child_started(&child) || fail(error, "the program did not start"));
}

static bool survey(Checkup *checkup, char **command, Error *error) {
    static const char *const SETTINGS[][2] = {{"OPSCOPE_SURVEY", "1"},
                                              {"OPSCOPE_QUIET", "1"},
                                              {"OPSCOPE_DETAIL", "counts"},
                                              {"OPSCOPE_CACHE", "off"}};
    for (size_t i = 0; i < sizeof SETTINGS / sizeof *SETTINGS; i++) {
        set_variable(SETTINGS[i][0], SETTINGS[i][1]);
    }
    checkup->mining.options = DEFAULT_MINING_OPTIONS;
    char *folder = preload_shim(error) ? scratch_trace_begin(error) : NULL;
    bool ran = folder && run_program(checkup, command, error);
    return folder && scratch_trace_end(folder, ran ? &checkup->mining : NULL, error) && ran;
}

static MeasuredLibrary *add_library(Checkup *checkup, MeasuredLibrary library) {
    checkup->libraries = with_room(checkup->libraries, checkup->library_count, sizeof library);
    checkup->libraries[checkup->library_count] = library;
    return &checkup->libraries[checkup->library_count++];
}

static void measure_loaded(Checkup *checkup, const Library *library) {
    for (size_t i = 0; i < checkup->library_count; i++) {
        if (strcmp(library_family(checkup->libraries[i].loaded), library_family(library)) == 0) {
            return;
        }
    }
    MeasuredLibrary *added = add_library(
        checkup, (MeasuredLibrary){library->computer, library, larger(library->threads, 1), NAN});
    bool is_held_back = kernel_shortfall(library, &checkup->machine) > 1;
    added->gflops =
        measure_gemm(library->computer, added->threads, is_held_back ? library->kernels : NULL);
}

static int by_rate(const void *left, const void *right) {
    const MeasuredLibrary *a = left;
    const MeasuredLibrary *b = right;
    return FALLING(fmax(0, a->gflops), fmax(0, b->gflops));
}

bool checkup_make(Checkup *checkup, char **command, Error *error) {
    checkup->program = command[0];
    if (!survey(checkup, command, error)) {
        return false;
    }
    const Surroundings *surroundings = &checkup->mining.surroundings;
    checkup->machine =
        surroundings->machine.processors ? surroundings->machine : machine_survey("");
    for (size_t i = 0; i < surroundings->library_count; i++) {
        measure_loaded(checkup, surroundings->libraries[i]);
    }
    checkup->loaded_count = checkup->library_count;
    checkup->installed = installed_libraries();
    uint64_t cores = (uint64_t)usable_cores(&checkup->machine);
    for (size_t i = 0; i < checkup->installed.count; i++) {
        const char *path = checkup->installed.items[i];
        add_library(checkup, (MeasuredLibrary){path, NULL, cores, measure_gemm(path, cores, NULL)});
    }
    if (checkup->installed.count > 0) {
        qsort(checkup->libraries + checkup->loaded_count, checkup->installed.count,
              sizeof(MeasuredLibrary), by_rate);
    }
    checkup->sampling_refusal = sampling_refusal();
    return true;
}

void checkup_free(Checkup *checkup) {
    mining_free(&checkup->mining);
    string_set_free(&checkup->installed);
    free(checkup->libraries);
}
