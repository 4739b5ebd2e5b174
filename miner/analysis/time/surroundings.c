#include "miner/analysis/time/surroundings.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "miner/base/memory.h"

#include <math.h>
#include <stdlib.h>

static void library_free(Library *library) {
    free(library->path);
    free(library->computer);
    free(library->vendor);
    free(library->config);
    free(library->kernels);
}

bool can_be_replaced(const Library *library) {
    return !strstr(library->path, "-packages/") && !strstr(base_name(library->computer), "64");
}

bool is_built_without_threads(const Library *library) {
    return strstr(library->config, "SINGLE_THREADED") != NULL;
}

const Library *surroundings_add_library(Surroundings *surroundings, Library library) {
    for (size_t i = 0; i < surroundings->library_count; i++) {
        Library *known = surroundings->libraries[i];
        if (strcmp(known->path, library.path) == 0 &&
            strcmp(known->kernels, library.kernels) == 0) {
            known->threads = larger(known->threads, library.threads);
            library_free(&library);
            return known;
        }
    }
    Library *added = allocate(1, sizeof *added);
    *added = library;
    surroundings->libraries =
        with_room(surroundings->libraries, surroundings->library_count, sizeof(Library *));
    return surroundings->libraries[surroundings->library_count++] = added;
}

ProcessLoad *surroundings_add_process(Surroundings *surroundings) {
    surroundings->processes =
        with_room(surroundings->processes, surroundings->process_count, sizeof(ProcessLoad *));
    return surroundings->processes[surroundings->process_count++] =
               allocate(1, sizeof(ProcessLoad));
}

/* A launcher may have more processors than its program, so its own count only for want of those. */
void surroundings_add_machine(Surroundings *surroundings, bool is_a_programs, Machine machine) {
    Machine *known = &surroundings->machine;
    machine.flops_per_us = larger(machine.flops_per_us, known->flops_per_us);
    machine.cycles_per_us = larger(machine.cycles_per_us, known->cycles_per_us);
    if (known->processors == 0 || (is_a_programs && machine.processors > known->processors)) {
        *known = machine;
    }
    known->flops_per_us = machine.flops_per_us;
    known->cycles_per_us = machine.cycles_per_us;
}

void process_load_add_pool(ProcessLoad *process, const Library *library, uint64_t threads) {
    if (threads > 1) {
        uint64_t pool = nonzero(fingerprint_bytes(0, span_of(library_family(library))));
        process->has_second_pool |= process->pool && process->pool != pool;
        process->pool = pool;
        process->pool_threads = larger(process->pool_threads, threads);
    }
}

static void extend(Interval *interval, uint64_t value) {
    interval->start = interval->start ? interval->start : value;
    interval->end = larger(interval->end, value);
}

void process_load_add_reading(ProcessLoad *process, uint64_t at, const ClockDetail *reading) {
    extend(&process->interval, at);
    if (reading->threads == 0) {
        return;
    }
    process->threads = larger(process->threads, reading->threads);
    process->running_ns = fmax(process->running_ns, (double)reading->all_running_ns);
    extend(&process->idle_interval, at);
    extend(&process->idle_ns, reading->idle_ns);
    /* A thread that ends takes its delay with it. */
    if (reading->all_delayed_ns > process->most_delayed_ns) {
        process->most_delayed_ns = reading->all_delayed_ns;
        process->waiting = (double)reading->all_delayed_ns /
                           ((double)reading->all_delayed_ns + (double)reading->all_running_ns);
    }
}

typedef struct {
    uint64_t host, at;
    int change;
} Arrival;

static int by_host_and_time(const void *left, const void *right) {
    const Arrival *a = left;
    const Arrival *b = right;
    int order = order_of(a->host, b->host);
    order = order ? order : order_of(a->at, b->at);
    return order ? order : a->change - b->change;
}

/* A process that has hardly worked, such as the parent of a pool, is no worker. */
static uint64_t most_at_once(const Surroundings *surroundings, uint64_t least_threads) {
    const double least_busy = 0.25;
    Arrival *arrivals = allocate(2 * surroundings->process_count, sizeof *arrivals);
    size_t count = 0;
    for (size_t i = 0; i < surroundings->process_count; i++) {
        const ProcessLoad *process = surroundings->processes[i];
        double wanted_ns = process->running_ns + (double)process->most_delayed_ns;
        if (process->pool_threads >= least_threads &&
            wanted_ns > least_busy * length_of(process->interval)) {
            arrivals[count++] = (Arrival){process->host, process->interval.start, 1};
            arrivals[count++] = (Arrival){process->host, process->interval.end, -1};
        }
    }
    qsort(arrivals, count, sizeof *arrivals, by_host_and_time);
    int64_t present = 0;
    int64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        present += arrivals[i].change;
        most = present > most ? present : most;
    }
    free(arrivals);
    return (uint64_t)most;
}

void surroundings_finish(Surroundings *surroundings) {
    Load *load = &surroundings->load;
    double threaded_ns = 0;
    double watched_ns = 0;
    for (size_t i = 0; i < surroundings->process_count; i++) {
        const ProcessLoad *process = surroundings->processes[i];
        load->running_ns += process->running_ns;
        load->has_ranks |= process->is_rank;
        load->idle_processors += length_of(process->idle_ns);
        watched_ns += length_of(process->idle_interval);
        if (process->pool) {
            load->pool_threads = larger(load->pool_threads, process->pool_threads);
            load->threads = larger(load->threads, process->threads);
            load->has_second_pool |= process->has_second_pool;
            load->waiting += process->waiting * process->running_ns;
            threaded_ns += process->running_ns;
        }
    }
    load->waiting /= fmax(1, threaded_ns);
    load->idle_processors /= fmax(1, watched_ns);
    load->workers = most_at_once(surroundings, 0);
    load->threaded_workers = most_at_once(surroundings, 2);
}

void surroundings_free(Surroundings *surroundings) {
    for (size_t i = 0; i < surroundings->library_count; i++) {
        library_free(surroundings->libraries[i]);
        free(surroundings->libraries[i]);
    }
    for (size_t i = 0; i < surroundings->process_count; i++) {
        free(surroundings->processes[i]);
    }
    free((void *)surroundings->libraries);
    free((void *)surroundings->processes);
}
