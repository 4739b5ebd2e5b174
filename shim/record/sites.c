#include "shim/record/sites.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"
#include "shim/callers/path_names.h"
#include "shim/host/shelter.h"
#include "shim/record/process.h"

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

static Site *new_site(uint64_t id, const Text *name) {
    /* A spreadsheet would run it as a formula. */
    bool quoted = strchr("=+-@", text_string(name)[0]) != NULL;
    Site *site = name->failed ? NULL : malloc(sizeof(Site) + quoted + name->length);
    if (site) {
        site->id = id;
        site->name_length = quoted + name->length;
        site->name[0] = '\'';
        memcpy(site->name + quoted, name->data, name->length);
    }
    return site;
}

/* The row goes straight to the file, ahead of any thread's calls there. */
static Site *define_site(Process *process, const Stack *stack, Routine routine, const char *label,
                         uint64_t key) {
    Text name = {0};
    Text detail = {0};
    add_site_name(&name, stack, routine, label, key);
    detail_add(&detail, "routine", routine_name(routine));
    if (label[0]) {
        detail_add(&detail, "label", label);
    }
    stack_encode(stack, &detail);
    Site *site = detail.failed ? NULL : new_site(process->sites.by_key.count, &name);
    if (site) {
        output_write_row(&process->output, &(TraceRow){.kind = ROW_SITE,
                                                       .id = site->id,
                                                       .site = {site->name, site->name_length},
                                                       .detail = text_span(&detail)});
    }
    text_free(&name);
    text_free(&detail);
    return site;
}

static const Site *intern_site(Process *process, Stack *stack, Routine routine, const char *label) {
    SiteTable *table = &process->sites;
    if (!lock_take(&table->lock)) {
        return NULL;
    }
    bool full = table->by_key.count >= MOST_SITES &&
                !map_find(&table->by_key, site_key(stack, routine, label));
    if (full) {
        stack_truncate(stack, 0);
        stack_push(stack, (FrameSource){.function = "(other sites)"});
        label = "";
    }
    uint64_t key = site_key(stack, routine, label);
    MapEntry *entry = map_insert(&table->by_key, key);
    if (entry && !entry->pointer) {
        entry->pointer = define_site(process, stack, routine, label, key);
    }
    const Site *site = entry ? entry->pointer : NULL;
    lock_release(&table->lock);
    if (full) {
        process_note(
            "The shim names 20,000 sites a process; later ones are merged as (other sites).");
    }
    return site;
}

static ThreadSite *learn_site(Thread *thread, const CallPoint *point) {
    process_note_library(point->binding.address);
    Stack stack = {0};
    const Site *site =
        name_call_path(point, &stack)
            ? intern_site(thread->process, &stack, point->spelling->routine, thread_label())
            : NULL;
    stack_free(&stack);
    ThreadSite *own = site ? map_block(&thread->sites.by_id, site->id, sizeof *own) : NULL;
    if (own) {
        own->site = site;
    }
    return own;
}

static ThreadSite *site_at(Thread *thread, const CallPoint *point, uint64_t python_key) {
    Map *by_place = &thread->sites.by_place;
    uint64_t place = nonzero(mix(mix(point->key, python_key), this_thread.label_key));
    const MapEntry *known = map_find(by_place, place);
    if (known) {
        return known->pointer;
    }
    Shelter shelter = shelter_enter();
    if (by_place->count >= MOST_PLACES) {
        map_free(by_place);
    }
    ThreadSite *site = learn_site(thread, point);
    MapEntry *entry = site ? map_insert(by_place, place) : NULL;
    if (entry) {
        entry->pointer = site;
    } else if (!site) {
        process_lose_calls("out of memory");
    }
    shelter_leave(shelter);
    return site;
}

ThreadSite *site_of_call(Thread *thread, CallPoint *point, Caller caller) {
    if (output_has_failed(&thread->process->output)) {
        return NULL;
    }
    if (point->interpreter.layout) {
        uint64_t python_key = python_path_key(&point->interpreter);
        if (python_key) {
            return site_at(thread, point, python_key);
        }
        point = call_point_past_python(&thread->points, point->spelling, caller);
        if (!point) {
            process_lose_calls("out of memory");
            return NULL;
        }
        if (point->nested) {
            return NULL;
        }
    }
    if (!point->site || point->label_key != this_thread.label_key) {
        point->site = site_at(thread, point, 0);
        point->label_key = this_thread.label_key;
    }
    return point->site;
}
