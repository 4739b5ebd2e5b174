/* Threads that wait for a processor, and processors that have no thread. */
#include "miner/findings/causes.h"

static const double LEAST_WAITING = 0.15;
/* A call waits for the last of its threads, so it loses more than their average. */
static const double LOST_PER_WAITING = 3;
static const double MOSTLY = 0.7, MODEL_MARGIN = 1.3, LEAST_LOST = 0.2;
static const double LARGE_CALL_NS = 4e6, UNTUNED_SHORTFALL = 16;
enum { LEAST_THREADED_FLOPS = 1 << 14 };

static double busy_processors(const Mining *mining) {
    return ratio(mining->surroundings.load.running_ns, mining->elapsed.program_ns);
}

bool fills_processors(const Mining *mining) {
    const Machine *machine = &mining->surroundings.machine;
    return machine->processors > 0 &&
           busy_processors(mining) >= MOSTLY * usable_processors(machine);
}

static KindId kind_of_contention(const Mining *mining) {
    const Machine *machine = &mining->surroundings.machine;
    const Load *load = &mining->surroundings.load;
    double wanted = (double)load->pool_threads * fmax(1, (double)load->threaded_workers);
    if (load->threaded_workers > 1 && wanted > usable_processors(machine)) {
        return KIND_WORKER_POOLS;
    }
    if (wanted > usable_processors(machine)) {
        return wanted > (double)machine->processors ? KIND_CROWDED : KIND_QUOTA;
    }
    if (fills_processors(mining) && load->threads > machine->processors) {
        return load->has_second_pool ? KIND_TWO_POOLS : KIND_OTHER_THREADS;
    }
    return KIND_BUSY_MACHINE;
}

/* How many times as long one thread takes than it would alone, once the remedy is applied. */
static double crowding_after(KindId kind, const Surroundings *surroundings) {
    const Load *load = &surroundings->load;
    double crowding = fmax(1, (double)load->workers) / usable_processors(&surroundings->machine);
    return fmax(1, kind == KIND_BUSY_MACHINE ? 1 / (1 - load->waiting) : crowding);
}

Cause find_contention(const Site *site, const Mining *mining, double ns) {
    const Surroundings *surroundings = &mining->surroundings;
    const Tally *tally = &site->tally;
    if (site->threads <= 1 || !site->library || surroundings->load.waiting < LEAST_WAITING ||
        is_timed_only(site->routine) ||
        tally->flops < (Total)tally_working_calls(tally) * LEAST_THREADED_FLOPS) {
        return (Cause){0};
    }
    KindId kind = kind_of_contention(mining);
    Machine machine = surroundings->machine;
    double shortfall = kernel_shortfall(site->library, &machine);
    machine.flops_per_us =
        (uint64_t)((double)machine.flops_per_us / (shortfall > 0 ? shortfall : UNTUNED_SHORTFALL)) +
        1;
    double alone_ns = MODEL_MARGIN * tuned_ns(site->routine, &site->shapes, &machine, 1);
    Cause cause = cause_leaving(kind, ns, alone_ns * crowding_after(kind, surroundings));
    cause.share = fmin(cause.share, LOST_PER_WAITING * surroundings->load.waiting);
    return alone_ns > 0 && cause.share >= LEAST_LOST ? cause : (Cause){0};
}

Cause find_idle_cores(const Site *site, const Mining *mining, double ns) {
    const Machine *machine = &mining->surroundings.machine;
    const Load *load = &mining->surroundings.load;
    double cores = fmin(floor(usable_cores(machine)), floor(2 - MOSTLY + load->idle_processors));
    bool is_alone = load->workers <= 1 && !load->has_ranks && busy_processors(mining) < 2 - MOSTLY;
    if (site->threads != 1 || cores < 2 || !is_alone || is_timed_only(site->routine) ||
        !site->library || !site->library->vendor[0] ||
        (is_built_without_threads(site->library) && !can_be_replaced(site->library))) {
        return (Cause){0};
    }
    double saved_ns = 0;
    for (size_t i = 0; i < site->shapes.count; i++) {
        const CountRecord *calls = &site->shapes.items[i];
        Work work = tuned_work(site->routine, calls->shape,
                               ratio((double)calls->flops, (double)calls->calls));
        /* A pass over memory may gain nothing from more cores. */
        Work flops = {.flops = work.flops};
        if (work_ns(flops, machine, 1) >= LARGE_CALL_NS) {
            saved_ns += (double)calls->calls *
                        (work_ns(flops, machine, 1) - work_ns(flops, machine, cores));
        }
    }
    double modelled_ns = tuned_ns(site->routine, &site->shapes, machine, 1);
    return (Cause){KIND_IDLE_CORES, ratio(saved_ns, fmax(ns, modelled_ns))};
}
