#include "shim/callers/symbols.h"

#include "core/base/map.h"
#include "core/base/mix.h"
#include "shim/callers/source_lines.h"
#include "shim/host/heap.h"
#include "shim/host/lock.h"
#include "shim/host/modules.h"
#include "shim/host/scope.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

/* libdw takes over 100 KiB of stack, and a host's thread may have 64. */
enum { OWN_STACK_BYTES = 8 << 20 };

typedef char *Demangler(const char *name, char *buffer, size_t *length, int *status);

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

static void look_up_pending(void) {
    const Lookup *lookup = &shared.lookup;
    MapEntry *file = map_insert(&shared.files, lookup->module_key);
    if (file && !file->pointer) {
        file->pointer = debug_file_open(lookup->libdw, lookup->module);
    }
    if (file && file->pointer) {
        add_source_frames(
            lookup->libdw, file->pointer,
            (FrameSource){.module = module_name(lookup->module), .offset = lookup->offset},
            lookup->frames);
    }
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

/* "Model::forward(float const*) const" becomes "Model::forward". */
static void drop_parameters(char *name) {
    int depth = 0;
    for (char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return;
        }
    }
}

/* With the host's own C++ library: a program that has such names has one. */
static void demangle(Frame *frame, const Module *module) {
    if (strncmp(frame->function, "_Z", 2) != 0) {
        return;
    }
    static const char DEMANGLER[] = "__cxa_demangle";
    Demangler *demangler;
    bool found =
        bind_function(&demangler, module_symbol(module, DEMANGLER)) ||
        bind_function(&demangler, module_own_symbol(module_named("libstdc++.so.6"), DEMANGLER));
    int status = 0;
    char *readable = found ? demangler(frame->function, NULL, NULL, &status) : NULL;
    if (readable) {
        drop_parameters(readable);
    }
    char *copy = readable ? strdup(readable) : NULL;
    if (copy) {
        free(frame->function);
        frame->function = copy;
    }
    host_free(readable);
}

static const char *exported_name(const char *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_sname : NULL;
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
