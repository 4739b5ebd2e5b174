#include "miner/doctor/diagnosis.h"

#include "miner/advice/library_words.h"
#include "miner/base/json_values.h"
#include "miner/base/units.h"
#include "miner/doctor/gemm_rate.h"
#include "miner/document/renderers.h"
#include "miner/findings/causes.h"
#include "miner/run/child.h"
#include "miner/run/launch.h"
#include "miner/trial/installed.h"

#include <stdlib.h>

/* Less of a difference between two libraries may be noise. */
static const double MUCH_FASTER = 1.3;

static const MeasuredLibrary *best_installed(const Checkup *checkup) {
    const MeasuredLibrary *first = checkup->libraries + checkup->loaded_count;
    return checkup->library_count > checkup->loaded_count && first->gflops > 0 ? first : NULL;
}

static void note_switch(StringSet *problems, const Library *own, const MeasuredLibrary *best) {
    char *name = installed_name(best->path);
    if (can_be_replaced(own)) {
        add_note(problems, "%s is installed, and faster. To use it, set LD_PRELOAD=%s.", name,
                 best->path);
    } else {
        add_note(problems, "%s is installed, and faster, but the program brings its own library.",
                 name);
    }
    free(name);
}

/* Returns whether a setting holds it back. */
static bool note_settings(StringSet *problems, const Library *library, const Machine *machine) {
    size_t known = problems->count;
    double cores = floor(usable_cores(machine));
    bool is_single = library->threads == 1 && cores >= 2;
    if (kernel_shortfall(library, machine) > 1) {
        add_note(problems,
                 "OpenBLAS runs its kernels for %s, an older processor. Set OPENBLAS_CORETYPE=%s.",
                 library->kernels, newest_kernels(machine));
    }
    if ((double)library->threads > ceil(usable_processors(machine))) {
        add_note(problems, "%s has %s, which is more than the processors. Set %s=%.0f.",
                 library->vendor, show_counted(library->threads, "thread").text,
                 thread_variable(library), cores);
    } else if (is_single && !is_built_without_threads(library)) {
        add_note(problems, "%s has one thread. For large calls in one process, set %s=%.0f.",
                 library->vendor, thread_variable(library), cores);
        return true;
    }
    return problems->count > known || kernel_shortfall(library, machine) > 1;
}

static StringSet list_problems(const Checkup *checkup) {
    StringSet problems = {0};
    size_t pools = 0;
    const MeasuredLibrary *best = best_installed(checkup);
    for (const MeasuredLibrary *own = checkup->libraries;
         own < checkup->libraries + checkup->loaded_count; own++) {
        const Library *library = own->loaded;
        bool is_outdone = best && best->gflops > MUCH_FASTER * own->gflops &&
                          !is_same_file(best->path, library->computer);
        if (kernel_shortfall(library, &checkup->machine) == 0 && own->gflops > 0) {
            add_note(&problems, "%s is a reference BLAS, or another that is not tuned.%s",
                     library->computer, is_outdone ? "" : " " INSTALL_OPENBLAS ".");
        }
        if (!note_settings(&problems, library, &checkup->machine) && is_outdone) {
            note_switch(&problems, library, best);
        }
        pools += library->threads > 1;
    }
    if (pools > 1) {
        add_note(&problems,
                 "%zu libraries each have a pool of threads. If the program takes turns between "
                 "them, set OPENBLAS_THREAD_TIMEOUT=4, so that idle threads sleep.",
                 pools);
    }
    if (checkup->loaded_count == 0) {
        add_note(&problems, "%s",
                 checkup->program ? "It loads no BLAS, or has one linked statically. An "
                                    "interpreter loads one only with the package that needs it."
                                  : "The system has no libblas.so.3. " INSTALL_OPENBLAS ".");
    }
    if (checkup->sampling_refusal) {
        add_note(&problems, SAMPLING_REFUSED, strerror(checkup->sampling_refusal));
    }
    return problems;
}

static const TableColumn LIBRARY_COLUMNS[] = {
    {"Library", STYLE_NAME, .gap = 2, .width = -7, .fits = true},
    {"Kernels", .gap = 2, .width = -7, .fits = true},
    {"Threads", .gap = 2, .width = 7},
    {"GFLOP/s", .gap = 2, .width = 7},
    {.style = STYLE_DIM, .below = true, .at = 4},
};
static const TableLayout LOADED = {COLUMNS(LIBRARY_COLUMNS), .has_header = true};

static const TableColumn INSTALLED_COLUMNS[] = {
    {"Library", STYLE_NAME, .gap = 2, .width = -7, .fits = true},
    {"GFLOP/s", .gap = 2, .width = 7},
    {"File", STYLE_DIM, .gap = 2},
};
static const TableLayout INSTALLED = {COLUMNS(INSTALLED_COLUMNS), .has_header = true};

static void add_rate(Document *document, double gflops) {
    Prose *cell = document_cell(document);
    if (gflops > 0) {
        prose_add(cell, STYLE_PLAIN, "%.*f", gflops < 10, gflops);
    }
}

static StringSet files_of(const Checkup *checkup, const Library *first) {
    const Surroundings *surroundings = &checkup->mining.surroundings;
    StringSet files = {0};
    for (size_t i = 0; i < surroundings->library_count; i++) {
        if (strcmp(library_family(surroundings->libraries[i]), library_family(first)) == 0) {
            string_set_add(&files, surroundings->libraries[i]->path);
        }
    }
    return files;
}

static void add_loaded(Document *document, const Checkup *checkup) {
    document_heading(document, checkup->program ? "It loads" : "Programs on the system's BLAS load",
                     NULL);
    document_table(document, &LOADED, SIZE_MAX);
    for (size_t i = 0; i < checkup->loaded_count; i++) {
        const Library *library = checkup->libraries[i].loaded;
        prose_take(document_cell(document), STYLE_NAME, library_title(library));
        document_put(document, "%s", library->kernels);
        document_put(document, "%s", show_count(checkup->libraries[i].threads).text);
        add_rate(document, checkup->libraries[i].gflops);
        StringSet files = files_of(checkup, library);
        Prose *cell = document_cell(document);
        for (size_t at = 0; at < files.count; at++) {
            if (at > 0) {
                prose_break(cell);
            }
            prose_add(cell, STYLE_DIM, "%s", files.items[at]);
        }
        string_set_free(&files);
    }
}

static void add_installed(Document *document, const Checkup *checkup) {
    document_heading(document, "Installed", "each with all cores");
    document_table(document, &INSTALLED, SIZE_MAX);
    for (size_t i = checkup->loaded_count; i < checkup->library_count; i++) {
        const MeasuredLibrary *library = &checkup->libraries[i];
        prose_take(document_cell(document), STYLE_NAME, installed_name(library->path));
        add_rate(document, library->gflops);
        document_put(document, "%s", library->path);
    }
}

static void add_machine(Document *document, const Checkup *checkup) {
    static const char *const VECTORS[VECTOR_LEVEL_COUNT] = {"", " with SSE", " with AVX",
                                                            " with AVX2", " with AVX-512"};
    const Machine *machine = &checkup->machine;
    Prose *line = document_title(document);
    prose_add(line, STYLE_BOLD, "%s may use %s%s%s",
              checkup->program ? base_name(checkup->program) : "A program",
              show_counted(machine->processors, "processor").text, VECTORS[machine->vectors],
              machine->shares_cores ? ", two to a core" : "");
    if (machine->quota > 0) {
        prose_add(line, STYLE_BOLD, ", under a quota of %.3g", (double)machine->quota / 1000);
    }
    prose_add(line, STYLE_BOLD, ". One core can do %.0f GFLOP/s.",
              (double)machine->flops_per_us / 1000);
    if (checkup->status != 0) {
        prose_add(document_sentence(document), STYLE_WARNING,
                  "It ended with %s, so it may not have loaded all of its libraries.",
                  show_status(checkup->status).text);
    }
}

static void add_problems(Document *document, const Checkup *checkup) {
    StringSet problems = list_problems(checkup);
    if (problems.count == 0) {
        prose_add(document_paragraph(document), STYLE_GOOD, "Nothing is wrong with these.");
    }
    document_notes(document, &problems);
    string_set_free(&problems);
}

void write_diagnosis_text(const Checkup *checkup, FILE *out) {
    Document document = {0};
    add_machine(&document, checkup);
    if (checkup->loaded_count > 0) {
        add_loaded(&document, checkup);
    }
    if (checkup->installed.count > 0) {
        add_installed(&document, checkup);
    }
    prose_add(document_sentence(&document), STYLE_DIM, "The rates are of dgemm, at order %d.",
              GEMM_ORDER);
    add_problems(&document, checkup);
    write_as_text(&document, wants_colour(out), out);
}

static json_t *library_json(const Checkup *checkup, const MeasuredLibrary *library) {
    json_t *object = json_object();
    json_put(object, "path", json_text(library->path));
    if (library->loaded) {
        char *version = library_version(library->loaded);
        json_put(object, "vendor", json_text_or_null(library->loaded->vendor));
        json_put(object, "version", json_text_or_null(version));
        json_put(object, "kernels", json_text_or_null(library->loaded->kernels));
        StringSet files = files_of(checkup, library->loaded);
        json_put(object, "files", json_texts(&files));
        string_set_free(&files);
        free(version);
    }
    json_put(object, "threads", json_count(library->threads));
    json_put(object, "gflops", json_figure(library->gflops));
    return object;
}

void write_diagnosis_json(const Checkup *checkup, FILE *out) {
    const Machine *machine = &checkup->machine;
    json_t *lists[] = {json_array(), json_array()};
    for (size_t i = 0; i < checkup->library_count; i++) {
        json_push(lists[i >= checkup->loaded_count], library_json(checkup, &checkup->libraries[i]));
    }
    StringSet problems = list_problems(checkup);
    json_t *document = json_object();
    json_put(document, "processors", json_count(machine->processors));
    json_put(document, "quota", json_figure(machine->quota ? (double)machine->quota / 1000 : NAN));
    json_put(document, "core_gflops", json_figure((double)machine->flops_per_us / 1000));
    json_put(document, "can_sample", json_boolean(checkup->sampling_refusal == 0));
    json_put(document, "libraries", lists[0]);
    json_put(document, "installed", lists[1]);
    json_put(document, "problems", json_texts(&problems));
    string_set_free(&problems);
    json_print(document, out);
}
