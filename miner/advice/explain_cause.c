/* What was seen of each cause of slowness, as the first sentences of its target's advice. */
#include "miner/advice/called_function.h"
#include "miner/advice/explanation.h"
#include "miner/advice/library_words.h"
#include "miner/base/units.h"
#include "miner/findings/causes.h"
#include "miner/findings/slow_paths.h"

static const Site *site_of(const Target *target) {
    return target->sites[0]->site;
}

static uint64_t calls_of(const Target *target, Routine routine) {
    uint64_t calls = 0;
    for (size_t i = 0; i < target->site_count; i++) {
        const Site *site = target->sites[i]->site;
        calls += site->routine.family == routine.family ? tally_working_calls(&site->tally) : 0;
    }
    return calls;
}

static void add_checked_calls(const Site *site, const PatternCalls *alike, Text *text) {
    uint64_t checked = site->patterns.checked.calls;
    if (alike->calls < checked) {
        text_format(text, " in %s of", show_count(alike->calls).text);
    } else {
        text_add(text, checked == 1 ? " in" : " in all");
    }
    text_format(text, checked == 1 ? " the one call" : " %s", show_counted(checked, "call").text);
    if (checked < tally_working_calls(&site->tally)) {
        text_format(text, " that %s checked", checked == 1 ? "was" : "were");
    }
    text_add(text, ".");
}

void explain_pattern(const Target *target, const char *seen, Text *text) {
    const Site *site = site_of(target);
    const PatternCalls *alike = calls_with_pattern(site, target->kind);
    add_whereabouts(target, text);
    if (target->kind == KIND_SPARSE) {
        double elements = (double)role_rows(alike->shape, alike->role) *
                          (double)role_columns(alike->shape, alike->role);
        text_format(text, ", a factor of %s by %s is %s zeros",
                    show_count(role_rows(alike->shape, alike->role)).text,
                    show_count(role_columns(alike->shape, alike->role)).text,
                    show_share(1 - ratio((double)alike->extent, elements)).text);
    } else {
        text_format(text, ", the matrix is %s", seen);
    }
    if (target->kind == KIND_BANDED_SOLVE || target->kind == KIND_BLOCK_DIAGONAL) {
        text_format(text, " %s,", show_count(alike->extent).text);
    }
    add_checked_calls(site, alike, text);
}

void explain_slow_driver(const Target *target, const char *seen, Text *text) {
    Routine routine = site_of(target)->routine;
    add_whereabouts(target, text);
    text_format(text, ", %s than %s.", seen,
                routine_name((Routine){traits_of(routine)->fastest, routine.precision}));
}

void explain_shape(const Target *target, const char *seen, Text *text) {
    Shape shape = site_of(target)->shapes.items[0].shape;
    add_whereabouts(target, text);
    text_format(text, ", a matrix of %s by %s %s.", show_count(shape.m).text,
                show_count(shape.k).text, seen);
}

void explain_walk(const Target *target, const char *seen, Text *text) {
    WalkTally sum = {0};
    for (size_t i = 0; i < target->site_count; i++) {
        const Site *site = target->sites[i]->site;
        const WalkTally *own = &site->walks[target->kind == KIND_FILL ? WALK_FILL : WALK_COLUMNS];
        sum.calls += own->calls;
        sum.elements += own->elements;
    }
    text_format(text, "In %s of about %s elements, %s %s.",
                show_counted(count_of(sum.calls), "call").text,
                show_count(count_of(ratio(sum.elements, sum.calls))).text,
                routine_name(site_of(target)->routine), seen);
}

void explain_small_calls(const Target *target, const char *seen, Text *text) {
    const Site *site = site_of(target);
    text_format(text, "This line makes %s to %s of %s each",
                show_counted(calls_of(target, site->routine), "call").text,
                routine_name(site->routine),
                show_seconds(ratio((double)site->tally.ns, (double)site->tally.calls) / 1e9).text);
    if (stack_is_interpreted(&site->stack)) {
        text_format(text, ", with %s between one and the next",
                    show_seconds(ratio(site->brief.ns, site->brief.calls) / 1e9).text);
    }
    text_format(text, ". %s.", seen);
}

void explain_slow_path(const Target *target, const char *seen, Text *text) {
    const Elsewhere *place = target->place;
    text_format(text, "%s of the run is in ", show_share(target->spent_share).text);
    if (place->function[0]) {
        text_add_printable(text, place->function);
        text_format(text, ", which %s.", seen);
        return;
    }
    text_add(text, place->kind == CODE_GENERATED ? "one loop of generated code" : "one loop of ");
    text_add_printable(text, place->kind == CODE_GENERATED ? "" : base_name(place->library));
    text_format(text, ". It has no name, but likely %s.", seen);
    if (symbol_package(place->library)) {
        text_format(text, " The package %s has its name.", symbol_package(place->library));
    }
}

static void add_library_name(const Library *library, Text *text) {
    /* The system's libblas.so.3 is told from the others by its folder. */
    text_add_printable(text, library->vendor[0] ? library->vendor : library->computer);
}

void explain_library(const Target *target, const char *seen, Text *text) {
    const Site *site = site_of(target);
    const Machine *machine = &target->surroundings->machine;
    add_library_name(site->library, text);
    if (target->kind == KIND_OLD_KERNELS) {
        text_add(text, " runs its kernels for ");
        text_add_printable(text, site->library->kernels);
        text_add(text, ",");
    }
    text_format(text, " %s. Its %s reached %.1f GFLOP/s, where one core can do %.0f.", seen,
                routine_name(site->routine),
                ratio((double)site->tally.flops, (double)site->tally.ns),
                (double)machine->flops_per_us / 1000 * sizeof(double) /
                    (double)scalar_size(site->routine.precision));
    if (target->kind == KIND_OLD_KERNELS) {
        text_format(text,
                    " Set OPENBLAS_CORETYPE=%s, unless the program sets it, or use a newer "
                    "OpenBLAS.",
                    newest_kernels(machine));
    }
}

static void add_crowd(const Target *target, Text *text) {
    const Load *load = &target->surroundings->load;
    const Machine *machine = &target->surroundings->machine;
    Quantity processors = show_counted(machine->processors, "processor");
    Quantity threads = show_count(load->pool_threads);
    if (target->kind == KIND_WORKER_POOLS) {
        text_format(text, "%s processes each run BLAS on %s threads, with %.3g processors in all",
                    show_count(load->threaded_workers).text, threads.text,
                    usable_processors(machine));
    } else if (target->kind == KIND_QUOTA) {
        text_format(text, "BLAS runs on %s threads, under a quota of %.3g processor%s",
                    threads.text, usable_processors(machine), machine->quota == 1000 ? "" : "s");
    } else if (target->kind == KIND_OTHER_THREADS) {
        text_format(text, "The program has %s threads on %s, and BLAS wants %s for each call",
                    show_count(load->threads).text, processors.text, threads.text);
    } else {
        text_format(text, "%s on %s threads, with %s",
                    target->kind == KIND_TWO_POOLS ? "Two BLAS libraries each run" : "BLAS runs",
                    threads.text, processors.text);
    }
}

void explain_contention(const Target *target, const char *seen, Text *text) {
    const Surroundings *surroundings = target->surroundings;
    const Library *library = site_of(target)->library;
    add_crowd(target, text);
    text_format(text, "%s. Threads waited for a processor for %s of their time. ", seen,
                show_share(surroundings->load.waiting).text);
    if (target->kind == KIND_TWO_POOLS) {
        text_add(text, starts_with(thread_variable(library), "OPENBLAS")
                           ? "Set OPENBLAS_THREAD_TIMEOUT=4, so that idle threads sleep."
                           : "Set OMP_WAIT_POLICY=passive, so that idle threads sleep.");
        return;
    }
    bool has_room = target->kind != KIND_OTHER_THREADS && target->kind != KIND_BUSY_MACHINE;
    double each = usable_processors(&surroundings->machine) /
                  fmax(1, (double)surroundings->load.threaded_workers);
    text_format(text, "Set %s=%.0f.", thread_variable(library),
                has_room ? fmax(1, floor(each)) : 1);
}

void explain_idle_cores(const Target *target, const char *seen, Text *text) {
    const Library *library = site_of(target)->library;
    double cores = floor(usable_cores(&target->surroundings->machine));
    add_library_name(library, text);
    text_format(text, " %s, and the program may use %.0f cores. ", seen, cores);
    if (is_built_without_threads(library)) {
        text_add(text, "Install a build that has threads, such as libopenblas0-pthread.");
    } else {
        text_format(text, "Set %s=%.0f, unless the program limits its threads itself.",
                    thread_variable(library), cores);
    }
}
