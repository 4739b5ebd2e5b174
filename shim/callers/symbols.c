#include "shim/callers/symbols.h"

#include "core/base/map.h"
#include "core/base/mix.h"
#include "core/symbols/demangling.h"
#include "core/symbols/source_lines.h"
#include "shim/host/exported_names.h"
#include "shim/host/heap.h"
#include "shim/host/lock.h"
#include "shim/host/message.h"
#include "shim/host/modules.h"
#include "shim/host/scope.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

/* libdw takes over 100 KiB of stack, and a host's thread may have 64. */
enum { OWN_STACK_BYTES = 8 << 20 };

typedef struct {
    const Libdw *libdw;
    const Module *module;
    uint64_t module_key;
    uint64_t offset;
    Stack *frames;
} Lookup;

static struct {
    Lock lock;
    Map files;  /* module -> DebugFile */
    Map stacks; /* address -> its frames */
    void *own_stack;
    Lookup lookup; /* makecontext passes no pointers */
    ucontext_t host_context, own_context;
} shared;

/* The lines of the system's libraries are not the user's, even where they can be had. */
static bool may_be_named_later(const Module *module) {
    return module_is_program(module) ||
           !(starts_with(module->l_name, "/usr/lib") || starts_with(module->l_name, "/lib"));
}

static DebugFile *open_module(const Libdw *libdw, const Module *module) {
    Text path = {0};
    DebugFile *file = malloc(sizeof *file);
    if (file) {
        *file = module_add_file(module, &path)
                    ? debug_file_open(libdw, text_string(&path), module_is_program(module))
                    : (DebugFile){0};
    }
    text_free(&path);
    return file;
}

static void look_up_pending(void) {
    const Lookup *lookup = &shared.lookup;
    MapEntry *entry = map_insert(&shared.files, lookup->module_key);
    if (entry && !entry->pointer) {
        entry->pointer = open_module(lookup->libdw, lookup->module);
    }
    const DebugFile *file = entry ? entry->pointer : NULL;
    if (!file) {
        return;
    }
    Text build_id = {0};
    if (!file->dwarf && may_be_named_later(lookup->module)) {
        debug_file_add_build_id(lookup->libdw, file, &build_id);
    }
    FrameSource place = {.module = module_name(lookup->module),
                         .offset = lookup->offset,
                         .build_id = text_string(&build_id)};
    add_source_frames(lookup->libdw, file, place, lookup->frames);
    if (lookup->frames->count == 0 && build_id.length > 0) {
        stack_push(lookup->frames, place);
    }
    text_free(&build_id);
}

/* Signals wait meanwhile, since a host's handler may care which stack it is on. Not swapcontext,
 * about which AddressSanitizer warns in the host's output. */
static void run_on_own_stack(void) {
    if (!shared.own_stack) {
        void *memory = mmap(NULL, OWN_STACK_BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
        if (memory == MAP_FAILED) {
            return;
        }
        shared.own_stack = memory;
    }
    volatile bool started = false;
    getcontext(&shared.host_context);
    if (!started) {
        started = true;
        getcontext(&shared.own_context);
        sigfillset(&shared.own_context.uc_sigmask);
        shared.own_context.uc_stack =
            (stack_t){.ss_sp = shared.own_stack, .ss_size = OWN_STACK_BYTES};
        shared.own_context.uc_link = &shared.host_context;
        makecontext(&shared.own_context, look_up_pending, 0);
        setcontext(&shared.own_context);
    }
}

static bool add_known_frames(Lookup lookup, Stack *stack) {
    /* Large debug files take long, and giving up would split the site in two. */
    for (int tries = 0; !lock_take(&shared.lock); tries++) {
        if (tries == 30) {
            return true;
        }
    }
    MapEntry *known = map_insert(&shared.stacks, nonzero(mix(lookup.module_key, lookup.offset)));
    if (known && !known->pointer && (known->pointer = calloc(1, sizeof(Stack)))) {
        lookup.frames = known->pointer;
        shared.lookup = lookup;
        run_on_own_stack();
    }
    bool added = known && known->pointer && stack_extend(stack, known->pointer);
    lock_release(&shared.lock);
    return added;
}

/* With the host's own C++ library: a program that has such names has one. */
static void demangle(Frame *frame, const Module *module) {
    Demangler *demangler;
    if (frame_is_mangled(frame) &&
        (bind_function(&demangler, module_symbol(module, DEMANGLER_NAME)) ||
         bind_function(&demangler,
                       module_own_symbol(module_named("libstdc++.so.6"), DEMANGLER_NAME)))) {
        frame_demangle(frame, demangler, host_free);
    }
}

/* Without a lock, since the loader takes its own; threads that race do the work twice. */
static const Libdw *libdw_open(void) {
    static _Atomic(Libdw *) opened;
    static atomic_bool missing;
    if (opened || missing) {
        return opened;
    }
    Libdw *libdw = libdw_load();
    Libdw *none = NULL;
    if (!libdw && !atomic_exchange(&missing, true)) {
        message("libdw.so.1 cannot be loaded, so sites get module and offset, not file and line",
                NULL);
    } else if (libdw && !atomic_compare_exchange_strong(&opened, &none, libdw)) {
        free(libdw);
    }
    return opened;
}

bool symbols_add_frames(const char *return_address, Stack *stack) {
    /* The return address itself may belong to the next line. */
    const char *call = return_address - 1;
    const Module *module = module_at(call);
    if (!module) {
        return stack_push(stack, (FrameSource){.function = "(generated code)"});
    }
    size_t first = stack->count;
    Lookup lookup = {.libdw = libdw_open(),
                     .module = module,
                     .module_key = nonzero(mix((uintptr_t)module, module_stamp(call))),
                     .offset = (uintptr_t)call - module->l_addr};
    bool added = !lookup.libdw || add_known_frames(lookup, stack);
    if (added && stack->count == first) {
        added = stack_push(stack, (FrameSource){.function = exported_name(call),
                                                .module = module_name(module),
                                                .offset = lookup.offset});
    }
    for (size_t i = first; i < stack->count; i++) {
        demangle(&stack->frames[i], module);
    }
    return added;
}

bool symbols_add_function(const char *return_address, Stack *stack) {
    const Module *module = module_at(return_address - 1);
    const char *function = exported_name(return_address - 1);
    const char *name = module ? module_name(module) : "";
    return stack_push(stack, (FrameSource){.function = function ? function : name, .module = name});
}

void symbols_after_fork(void) {
    if (!lock_try(&shared.lock)) {
        shared.files = (Map){0};
        shared.stacks = (Map){0};
    }
    lock_release(&shared.lock);
}
