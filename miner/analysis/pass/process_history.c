#include "miner/analysis/pass/process_history.h"

#include "core/base/mix.h"
#include "miner/base/memory.h"

#include <stdlib.h>

ProcessHistory *process_new(void) {
    return allocate(1, sizeof(ProcessHistory));
}

Stream *process_stream(ProcessHistory *process, Site *site) {
    MapEntry *known = map_entry(&process->streams_by_site, site->key);
    if (!known->pointer) {
        Stream *stream = allocate(1, sizeof *stream);
        stream->process = process;
        stream->site = site;
        stream->number = (uint32_t)process->stream_count;
        process->streams = with_room(process->streams, process->stream_count, sizeof(Stream *));
        process->streams[process->stream_count++] = stream;
        known->pointer = stream;
    }
    return known->pointer;
}

void process_rest(ProcessHistory *process) {
    recent_calls_finish(&process->recent);
    results_finish(&process->results);
    for (size_t i = 0; i < process->stream_count; i++) {
        near_free(&process->streams[i]->near);
        drift_free(&process->streams[i]->drift);
    }
}

void process_free(ProcessHistory *process) {
    process_rest(process);
    for (size_t i = 0; i < process->stream_count; i++) {
        recency_free(&process->streams[i]->recency);
    }
    map_free_with_pointers(&process->streams_by_site);
    map_free(&process->factorizations);
    map_free(&process->additions);
    products_free(&process->products);
    free(process->streams);
    free(process);
}

void stream_note_worker(Stream *stream, uint64_t thread) {
    const Member *member = &stream->process->member;
    Site *site = stream->site;
    /* Ranks divide their work by rule. */
    uint64_t team = member->is_rank ? mix(member->run, member->number) : member->run;
    uint64_t worker = mix(stream->process->number, thread);
    site->tally.is_shared |=
        team != 0 && site->latest_team == team && site->latest_worker != worker;
    site->latest_team = team;
    site->latest_worker = worker;
}
