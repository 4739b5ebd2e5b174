#include "shim/record/sites.h"

#include "core/base/mix.h"
#include "core/base/spreadsheet.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "core/trace/frame_names.h"
#include "shim/blas/library.h"
#include "shim/callers/path_names.h"
#include "shim/host/settings.h"
#include "shim/host/slow_path.h"
#include "shim/record/surroundings.h"
#include "shim/trace/note_rows.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_SITES = 20000, MOST_PLACES = 65536, CALLERS_IN_NAME = 2, LONGEST_NAME = 160 };

/* Every row repeats the name, so it is kept short. A digest stands in for what it leaves out,
 * which makes it differ between sites and agree between processes. */
static void add_site_name(Text *name, const Stack *stack, Routine routine, const char *label,
                          uint64_t key) {
    bool whole = stack_add_name(stack, CALLERS_IN_NAME, name);
    text_format(name, " [%s%s", routine_name(routine), label[0] ? " " : "");
    text_add_printable(name, label);
    text_add(name, "]");
    if (name->length > LONGEST_NAME) {
        size_t length = LONGEST_NAME;
        while (printable_length(name->data + length) == 0) {
            length--;
        }
        text_truncate(name, length);
        whole = false;
    }
    if (!whole) {
        text_format(name, " #%08" PRIx64, key >> 32);
    }
}

static TraceSite *new_site(uint64_t id, const Text *name) {
    Text cell = {0};
    const char *start = text_string(name);
    for (const char *at = start; *at; at++) {
        text_add(&cell, needs_apostrophe(start, at, GUARD_FORMULAS) ? "'" : "");
        text_append(&cell, (Span){at, 1});
    }
    TraceSite *site = name->failed || cell.failed ? NULL : malloc(sizeof *site + cell.length);
    if (site) {
        site->id = id;
        site->name_length = cell.length;
        memcpy(site->name, text_string(&cell), cell.length);
    }
    text_free(&cell);
    return site;
}

/* The row goes straight to the file, ahead of any thread's calls there. */
static TraceSite *define_site(SiteTable *table, const Stack *stack, const Callee *callee,
                              const char *label, uint64_t key, uint64_t library, uint64_t threads) {
    Text name = {0};
    Text detail = {0};
    add_site_name(&name, stack, callee->routine, label, key);
    detail_add_number(&detail, "library", library);
    if (threads > 0) {
        detail_add_number(&detail, "threads", threads);
    }
    site_encode(stack, callee->routine, label, &detail);
    TraceSite *site = detail.failed ? NULL : new_site(table->by_key.count, &name);
    if (site) {
        output_write_row(table->output, &(TraceRow){.kind = ROW_SITE,
                                                    .id = site->id,
                                                    .site = {site->name, site->name_length},
                                                    .detail = text_span(&detail)});
    }
    text_free(&name);
    text_free(&detail);
    return site;
}

static const TraceSite *intern_site(SiteTable *table, Stack *stack, const Callee *callee,
                                    const char *label) {
    uint64_t library = note_library(table->output, callee->spelling, callee->function);
    uint64_t threads = callee->thread_count ? threads_by(callee->thread_count) : 0;
    if (!lock_take(&table->lock)) {
        return NULL;
    }
    bool full = table->by_key.count >= MOST_SITES &&
                !map_find(&table->by_key, site_key(stack, callee->routine, label));
    if (full) {
        stack_truncate(stack, 0);
        stack_push(stack, (FrameSource){.function = "(other sites)"});
        label = "";
    }
    uint64_t key = site_key(stack, callee->routine, label);
    MapEntry *entry = map_insert(&table->by_key, key);
    if (entry && !entry->pointer) {
        entry->pointer = define_site(table, stack, callee, label, key, library, threads);
    }
    const TraceSite *site = entry ? entry->pointer : NULL;
    lock_release(&table->lock);
    if (full) {
        note_remark(
            table->output,
            "The shim names 20,000 sites a process; later ones are merged as (other sites).");
    }
    return site;
}

static ThreadSite *learn_site(ThreadSites *sites, CallPoint *point, const Callee *callee,
                              const char *label) {
    Stack stack = {0};
    bool named = name_call_path(&sites->points, point, &stack);
    for (size_t i = 1; settings.runner[0] && i < stack.count; i++) {
        if (strstr(stack.frames[i].file, settings.runner)) {
            stack_truncate(&stack, i);
        }
    }
    stack_fold_recursion(&stack);
    const TraceSite *site = named ? intern_site(sites->table, &stack, callee, label) : NULL;
    stack_free(&stack);
    ThreadSite *own = site ? map_block(&sites->by_id, site->id, sizeof *own) : NULL;
    if (own) {
        own->site = site;
        own->flow.id = (uint32_t)site->id;
    }
    return own;
}

__attribute__((noinline)) static ThreadSite *site_at(ThreadSites *sites, CallPoint *point,
                                                     const Callee *callee, const Label *label,
                                                     uint64_t interpreted_key) {
    uint64_t place = nonzero(mix(mix(point->key, interpreted_key), label->key));
    const MapEntry *known = map_find(&sites->by_place, place);
    if (known) {
        return known->pointer;
    }
    SlowPath slow_path = slow_path_enter();
    if (sites->by_place.count >= MOST_PLACES) {
        map_free(&sites->by_place);
    }
    ThreadSite *site = learn_site(sites, point, callee, label->text ? label->text : settings.label);
    MapEntry *entry = site ? map_insert(&sites->by_place, place) : NULL;
    if (entry) {
        entry->pointer = site;
    } else if (!site) {
        output_lose_calls(sites->table->output, "out of memory");
    }
    slow_path_leave(slow_path);
    return site;
}

ThreadSite *site_of_call(ThreadSites *sites, CallPoint *point, const Callee *callee,
                         const Label *label, Caller caller) {
    if (output_has_failed(sites->points.output)) {
        return NULL;
    }
    uint64_t interpreted_key =
        point->interpreter ? path_memo_key(&sites->interpreted, point->interpreter) : 0;
    if (point->interpreter && !interpreted_key) {
        point = call_point_past_interpreter(&sites->points, callee->key, caller);
        if (!point) {
            output_lose_calls(sites->table->output, "out of memory");
            return NULL;
        }
        if (point->nested) {
            return NULL;
        }
    }
    uint64_t naming_key = label->key + 3 * interpreted_key;
    if (!point->site || point->naming_key != naming_key) {
        point->site = site_at(sites, point, callee, label, interpreted_key);
        point->naming_key = naming_key;
        if (point->site) {
            point->site->is_inside_timed_call = is_inside_timed_call(point);
        }
    }
    return point->site;
}

void thread_sites_free(ThreadSites *sites) {
    call_points_forget(&sites->points);
    map_free(&sites->by_place);
    map_free_with_pointers(&sites->by_id);
    for (size_t i = 0; i < LATEST_ROWS; i++) {
        text_free(&sites->latest_rows[i].flags);
    }
}
