#include "miner/analysis/mining.h"

#include "core/fingerprint.h"
#include "core/mix.h"
#include "miner/analysis/reuse.h"

#include <stdlib.h>

Site *mining_site(Mining *mining, Stack *stack, Routine routine, const char *label) {
    if (mining->options.depth > 0) {
        stack_truncate(stack, mining->options.depth);
    }
    uint64_t key =
        fingerprint_bytes(mix(stack_key(stack), routine_number(routine)), span_of(label));
    MapEntry *known = map_entry(&mining->sites_by_key, key);
    if (known->pointer) {
        stack_free(stack);
        return known->pointer;
    }
    Site *site = allocate(1, sizeof *site);
    site->stack = *stack;
    site->routine = routine;
    site->label = copy_string(label);
    site->key = key;
    *stack = (Stack){0};
    mining->sites = with_room(mining->sites, mining->site_count, sizeof(Site *));
    mining->sites[mining->site_count++] = site;
    known->pointer = site;
    return site;
}

static void add_to_totals(Stream *stream, const CountRecord *calls) {
    Site *site = stream->site;
    site->tally.first_calls += stream->calls == 0 && calls->calls > 0;
    site->tally.calls += calls->calls;
    site->tally.flops += calls->flops;
    site->tally.ns += calls->ns;
    stream->calls += calls->calls;
    if (calls->flops > 0) {
        shape_counts_add(&site->shapes, calls);
    }
}

void mining_add_call(Mining *mining, Stream *stream, const CallRecord *call) {
    reuse_add_call(stream, call, mining->options.tolerance);
    add_to_totals(stream, &(CountRecord){call->shape, 1, call->flops, call->ns});
    stream->site->tally.fingerprinted_calls++;
    stream->site->tally.fingerprinted_flops += call->flops;
    mining->inexact |= call->inexact;
}

void mining_add_count(Stream *stream, const CountRecord *calls) {
    estimate_count(&stream->site->estimator, calls);
    add_to_totals(stream, calls);
}

void mining_finish(Mining *mining) {
    for (size_t i = 0; i < mining->site_count; i++) {
        reuse_finish(mining->sites[i]);
        shape_counts_sort(&mining->sites[i]->shapes);
    }
}

void mining_free(Mining *mining) {
    for (size_t i = 0; i < mining->site_count; i++) {
        Site *site = mining->sites[i];
        stack_free(&site->stack);
        free(site->label);
        cache_curve_free(&site->cache);
        shape_counts_free(&site->shapes);
    }
    map_free_with_pointers(&mining->sites_by_key);
    free(mining->sites);
    string_set_free(&mining->inputs);
    string_set_free(&mining->programs);
    string_set_free(&mining->libraries);
    string_set_free(&mining->notes);
    string_set_free(&mining->gaps);
    *mining = (Mining){0};
}
