#include "miner/files/trace/time_rows.h"

#include "miner/files/rows/pairs.h"

#include <stdlib.h>

bool read_library(const TraceRow *row, Map *libraries, Mining *mining, Error *error) {
    Span detail = row->detail;
    Pairs pairs = {.detail = detail, .error = error};
    Library library = {.threads = pair_number(&pairs, "threads"),
                       .is_on_openmp = pair_number(&pairs, "openmp") != 0};
    if (pairs.failed) {
        return false;
    }
    collect_pair(detail, "blas", &mining->libraries);
    library.path = pair_text(detail, "blas");
    library.computer =
        pair_text(detail, detail_has(detail, "computed_by") ? "computed_by" : "blas");
    library.vendor = pair_text(detail, "vendor");
    library.config = pair_text(detail, "config");
    /* On 64 bits, OpenBLAS gives its kernels for Prescott the name of an earlier processor. */
    bool is_misnamed = span_is(detail_value(detail, "kernels"), "Katmai");
    library.kernels = is_misnamed ? copy_string("Prescott") : pair_text(detail, "kernels");
    const Library *known = surroundings_add_library(&mining->surroundings, library);
    if (row->id) {
        map_entry(libraries, row->id)->pointer = (void *)known;
    }
    return true;
}

bool read_site_library(Span detail, const Map *libraries, ProcessLoad *process, Site *site,
                       Error *error) {
    Pairs pairs = {.detail = detail, .error = error};
    uint64_t id = pair_number(&pairs, "library");
    uint64_t threads = pair_number(&pairs, "threads");
    const MapEntry *found = id ? map_find(libraries, id) : NULL;
    if (found) {
        const Library *library = found->pointer;
        threads = threads ? threads : library->threads;
        site->library = site->library ? site->library : library;
        site->threads = larger(site->threads, threads);
        process_load_add_pool(process, library, threads);
    }
    return !pairs.failed;
}

bool read_machine(const TraceRow *row, Mining *mining, Error *error) {
    Machine machine = {0};
    if (!machine_decode(row->detail, &machine, error)) {
        return false;
    }
    surroundings_add_machine(&mining->surroundings, row->process != 0, machine);
    return true;
}

bool read_profile(Span detail, Profile *profile, Error *error) {
    Pairs pairs = {.detail = detail, .error = error};
    if (detail_has(detail, "refused")) {
        free(profile->refusal);
        profile->refusal = pair_text(detail, "refused");
    } else if (detail_has(detail, "kernel")) {
        profile->runs++;
        profile->misses_kernel |= pair_number(&pairs, "kernel") == 0;
    } else {
        profile_add(profile,
                    (SampledCode){pair_text(detail, "library"), pair_text(detail, "function"),
                                  (double)pair_number(&pairs, "time"),
                                  (double)pair_number(&pairs, "loop")});
    }
    return !pairs.failed;
}
