/* R's frames, from its list of contexts. A context holds the place in its caller, so a context of
 * our own, begun and ended at once, gives the innermost place. */
#include "core/base/file.h"
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/callers/language.h"
#include "shim/callers/r_objects.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

enum { CONTEXT_FUNCTION = 4, CONTEXT_C_CODE = 8, MOST_ENCLOSURES = 64 };

/* What R 4.4 put in moves what follows `position`. */
typedef struct Context {
    const struct Context *outer;
    int kind;
    sigjmp_buf jump;
    int protected_count, depth;
    RValue arguments, function, caller, call, environment, on_exit;
    const void *c_on_exit, *c_on_exit_data, *allocations;
    int defers_interrupts, collects, runs_bytecode;
    RValue bytecode;
    const char *const *position;
    union {
        struct {
            const void *handlers, *restarts;
            const RValue *promises;
            const void *stack[2];
            RValue source;
        } older;
        struct {
            ptrdiff_t instruction;
            const void *handlers, *restarts;
            const RValue *promises;
            const void *stack[3];
            RValue source;
        } newer;
        const void *room[64]; /* for whatever another version writes */
    };
} Context;

typedef struct {
    void (*begin)(Context *context, int kind, RValue call, RValue environment, RValue caller,
                  RValue arguments, RValue function);
    void (*end)(Context *context);
    RValue *source;
    RValue nil, global, base;
    bool is_newer;
} R;

/* R's own program has copies of some. */
static RValue *address_of(const Module *module, const char *variable) {
    RValue *copy = module_own_symbol(program_module(), variable);
    return copy ? copy : module_own_symbol(module, variable);
}

static RValue variable_of(const Module *module, const char *name) {
    const RValue *variable = address_of(module, name);
    return variable ? *variable : NULL;
}

static void take_place(const R *r, Context *here) {
    r->begin(here, CONTEXT_C_CODE, r->nil, r->nil, r->nil, r->nil, r->nil);
    r->end(here);
}

/* By what R writes to a context, since no symbol gives its version. */
static bool detect(const Module *module, void *state, Text *version) {
    (void)version;
    R *r = state;
    *r = (R){.source = address_of(module, "R_Srcref"),
             .nil = variable_of(module, "R_NilValue"),
             .global = variable_of(module, "R_GlobalEnv"),
             .base = variable_of(module, "R_BaseNamespace")};
    if (!r->source || !r_is(r->nil, R_NIL) || !r_is(r->global, R_ENVIRONMENT) || !r->base ||
        r->base->enclosure != r->global ||
        !bind_function(&r->begin, module_own_symbol(module, "Rf_begincontext")) ||
        !bind_function(&r->end, module_own_symbol(module, "Rf_endcontext"))) {
        return false;
    }
    Context probe = {0};
    RValue source = *r->source;
    *r->source = r->global;
    r->begin(&probe, CONTEXT_C_CODE, r->base, r->nil, r->nil, r->nil, r->global);
    r->end(&probe);
    *r->source = source;
    r->is_newer = probe.newer.source == r->global;
    return probe.kind == CONTEXT_C_CODE && probe.call == r->base && probe.function == r->global &&
           probe.environment == r->nil && r->is_newer != (probe.older.source == r->global);
}

typedef struct {
    RValue name; /* a symbol; NULL for a function without one */
    bool is_top_level;
    bool is_library;
    RValue package; /* its environment; NULL for base */
    /* Of a library's compiled code: where it stands. That says all, so the next two stay NULL. */
    const Context *compiled;
    RValue source;     /* a srcref, or NULL */
    RValue expression; /* or NULL */
} RFrame;

static bool has_bytecode(const Context *place) {
    return place->position && r_is(place->bytecode, R_BYTECODE);
}

static uint64_t instruction_at(const R *r, const Context *place) {
    enum { INSTRUCTION_BYTES = 8 };
    if (r->is_newer) {
        return (uint64_t)place->newer.instruction;
    }
    const char *start = r_elements(place->bytecode->first);
    return (uint64_t)((*place->position - start) / INSTRUCTION_BYTES);
}

/* The compiler ends the constants with tables that lead from an instruction to another constant. */
static RValue look_up(const R *r, const Context *place, const char *table_class) {
    enum { TABLES = 2 };
    if (!has_bytecode(place)) {
        return NULL;
    }
    uint64_t instruction = instruction_at(r, place);
    RValue constants = place->bytecode->rest;
    for (uint64_t i = 1; r_is(constants, R_LIST) && i <= TABLES && i <= constants->length; i++) {
        RValue table = r_element(constants, constants->length - i);
        if (r_is(table, R_INTEGERS) && instruction < table->length &&
            strcmp(r_text(r_attribute(table, "class")), table_class) == 0) {
            uint64_t index = (uint64_t)((const int32_t *)r_elements(table))[instruction];
            return index < constants->length ? r_element(constants, index) : NULL;
        }
    }
    return NULL;
}

/* A symbol stands there while bytecode runs, or C code that it has called. */
static RValue noted_source(const R *r, const Context *place) {
    return r->is_newer ? place->newer.source : place->older.source;
}

static RValue source_at(const R *r, const Context *place) {
    RValue source = noted_source(r, place);
    source = r_is(source, R_SYMBOL) ? look_up(r, place, "srcrefsIndex") : source;
    return r_is(source, R_INTEGERS) && source->length >= 4 ? source : NULL;
}

static const RValue *promises_at(const R *r, const Context *place) {
    return r->is_newer ? place->newer.promises : place->older.promises;
}

static const Context *function_around(const Context *place) {
    do {
        place = place->outer;
    } while (place && !(place->kind & CONTEXT_FUNCTION));
    return place;
}

/* The argument that the function has begun to evaluate, or NULL. */
static RValue promise_under_way(const R *r, const Context *place, const Context *function) {
    const RValue *latest = promises_at(r, place);
    bool is_its_own = latest && function && latest != promises_at(r, function);
    return is_its_own && r_is(*latest, R_PROMISE) ? *latest : NULL;
}

/* R compiles a small function only after some calls. Until then, its one product is the one. */
static RValue innermost_expression(const R *r, const Context *place, const Context *function) {
    if (place->runs_bytecode) {
        return look_up(r, place, "expressionsIndex");
    }
    RValue promise = promise_under_way(r, place, function);
    bool is_closure = function && r_is(function->function, R_CLOSURE);
    return promise || is_closure ? r_only_product((promise ? promise : function->function)->body)
                                 : NULL;
}

/* A package's environment leads to base's by way of its imports. */
static void find_home(const R *r, RValue environment, RFrame *frame) {
    RValue inner[2] = {0};
    for (int i = 0; i < MOST_ENCLOSURES && r_is(environment, R_ENVIRONMENT) &&
                    environment != r->global && environment != r->base;
         i++) {
        inner[1] = inner[0];
        inner[0] = environment;
        environment = environment->enclosure;
    }
    frame->is_library = environment == r->base;
    frame->package =
        frame->is_library && inner[1] && r_is(inner[1]->table, R_LIST) ? inner[1] : NULL;
}

/* Of f(), package::f() and object$f(). */
static RValue name_in(RValue call) {
    RValue callee = r_is(call, R_CALL) ? call->first : NULL;
    if (r_is(callee, R_CALL) && r_text(callee->first)[0] &&
        strchr(":$", r_text(callee->first)[0]) && r_is(callee->rest, R_PAIRS) &&
        r_is(callee->rest->rest, R_PAIRS)) {
        callee = callee->rest->rest->first;
    }
    return r_is(callee, R_SYMBOL) ? callee : NULL;
}

typedef struct {
    const R *r;
    const Context *place; /* holds the place in the next frame; NULL after the last */
    size_t visited;
    RFrame frame;
} ContextWalk;

/* R evaluates an argument inside the function that first needs it: in print(solve(a)), print seems
 * to call solve. Returns the place in the function, or the top level, where it was written. */
static const Context *place_of_writer(const R *r, RValue promise, const Context *place) {
    const Context *inner = place;
    const Context *writer = function_around(place);
    while (writer && writer->environment != promise->environment) {
        inner = writer;
        writer = function_around(writer);
    }
    return writer || promise->environment == r->global ? inner : place;
}

/* An argument has lines of its own only where it is compiled or in braces. */
static RValue source_in(const R *r, RValue promise, const Context *place, const Context *written) {
    bool has_own_lines = !promise || place->runs_bytecode ||
                         (r_is(promise->body, R_CALL) && r_text(promise->body->first)[0] == '{');
    RValue own = has_own_lines ? source_at(r, place) : NULL;
    return own || !promise ? own : source_at(r, written);
}

static bool walk_next(ContextWalk *walk) {
    const R *r = walk->r;
    const Context *place = walk->place;
    if (!place || walk->visited == MOST_INTERPRETED_FRAMES) {
        return false;
    }
    bool is_innermost = walk->visited++ == 0;
    const Context *running = function_around(place);
    RValue promise = promise_under_way(r, place, running);
    const Context *written = promise ? place_of_writer(r, promise, place) : place;
    const Context *function = promise ? function_around(written) : running;
    RFrame *frame = &walk->frame;
    /* eval has a context too, whose environment is that of the code which it runs. */
    *frame = (RFrame){.is_top_level = !function || function->environment == r->global};
    if (!frame->is_top_level) {
        frame->name = name_in(function->call);
        find_home(r, function->environment, frame);
    }
    /* Not by the call that it makes: do.call, mapply and optimize build a new one each time. */
    if (frame->is_library && has_bytecode(place) &&
        (place->runs_bytecode || (!promise && r_is(noted_source(r, place), R_SYMBOL)))) {
        frame->compiled = place;
    } else {
        frame->source = source_in(r, promise, place, written);
        frame->expression = is_innermost ? innermost_expression(r, place, running) : place->call;
    }
    /* What lies outside a script's top level only runs it. */
    walk->place = frame->is_top_level && frame->source ? NULL : function;
    return true;
}

static uint64_t line_of(const RFrame *frame) {
    int32_t line = frame->source ? *(const int32_t *)r_elements(frame->source) : 0;
    return line > 0 ? (uint64_t)line : 0;
}

/* Only a library's code stays where it is: R frees each top-level expression and puts the next in
 * its place. Each object that this reads is likely a cache miss. */
static uint64_t place_key(const R *r, const RFrame *frame) {
    if (frame->compiled) {
        return mix((uintptr_t)frame->compiled->bytecode, instruction_at(r, frame->compiled));
    }
    RValue file = r_attribute(frame->source, "srcfile");
    const char *name = r_text(r_variable(file, "filename"));
    uint64_t key = mix((uintptr_t)file, line_of(frame));
    return name[0] && !frame->is_library ? fingerprint_bytes(key, span_of(name))
                                         : mix(key, r_expression_key(frame->expression));
}

static uint64_t path_key(const void *state) {
    Context here;
    take_place(state, &here);
    uint64_t key = 0;
    for (ContextWalk walk = {.r = state, .place = &here}; walk_next(&walk);) {
        const RFrame *frame = &walk.frame;
        key = mix(key + (uintptr_t)frame->name, (uintptr_t)frame->package + frame->is_library);
        key = mix(key, place_key(state, frame));
    }
    return nonzero(key);
}

static void add_function(Text *name, const RFrame *frame) {
    if (frame->is_library) {
        const char *package =
            r_text(r_variable(r_variable(frame->package, ".__NAMESPACE__."), "spec"));
        text_format(name, "%s::", package[0] ? package : "base");
    }
    const char *anonymous = frame->is_top_level ? "<top level>" : "(anonymous)";
    text_add(name, frame->name ? r_text(frame->name) : anonymous);
}

static void add_file(Text *path, const RFrame *frame) {
    RValue file = r_attribute(frame->source, "srcfile");
    const char *name = r_text(r_variable(file, "filename"));
    const char *folder = r_text(r_variable(file, "wd"));
    if (name[0] && !strchr("/<~", name[0]) && folder[0]) {
        text_format(path, "%s/", folder);
    }
    text_add(path, name);
    /* A package that was installed with its lines names the files that it was built from. */
    if (frame->is_library && access(text_string(path), R_OK) != 0) {
        text_truncate(path, 0);
    }
}

static void add_way_to_lines(Text *note) {
    Text arguments = {0};
    text_add_file(&arguments, "/proc/self/cmdline");
    const char *script = "SCRIPT.R";
    for (size_t at = 0; at < arguments.length; at += strlen(arguments.data + at) + 1) {
        const char *argument = arguments.data + at;
        if (starts_with(argument, "--file=") && !strpbrk(argument, "'\"\\~")) {
            script = argument + strlen("--file=");
            break;
        }
        /* It has been asked already, but keeps none for code that it builds, as in replicate. */
        if (strstr(argument, "keep.source")) {
            text_free(&arguments);
            return;
        }
    }
    text_format(note,
                "R kept no lines for some code, so its sites are expressions. For lines, run: "
                "opscope Rscript -e 'source(\"%s\", keep.source = TRUE, print.eval = TRUE)'",
                script);
    text_free(&arguments);
}

static bool add_frame(const R *r, RFrame *frame, Stack *stack) {
    if (frame->compiled) {
        frame->source = source_at(r, frame->compiled);
        frame->expression = look_up(r, frame->compiled, "expressionsIndex");
    }
    Text function = {0};
    Text file = {0};
    Text code = {0};
    add_function(&function, frame);
    add_file(&file, frame);
    if (file.length == 0 && frame->expression) {
        r_add_expression(&code, frame->expression);
    }
    bool added = stack_push(stack, (FrameSource){.function = text_string(&function),
                                                 .file = text_string(&file),
                                                 .module = language_modules[LANGUAGE_R],
                                                 .line = file.length > 0 ? line_of(frame) : 0,
                                                 .code = text_string(&code)});
    text_free(&function);
    text_free(&file);
    text_free(&code);
    return added;
}

static bool add_frames(const void *state, NativeFrames native, Stack *stack, Text *note) {
    (void)native;
    Context here;
    take_place(state, &here);
    size_t first = stack->count;
    bool added = true;
    for (ContextWalk walk = {.r = state, .place = &here}; added && walk_next(&walk);) {
        added = add_frame(state, &walk.frame, stack);
    }
    for (size_t i = first; i < stack->count; i++) {
        if (frame_is_users(&stack->frames[i])) {
            if (stack->frames[i].line == 0) {
                add_way_to_lines(note);
            }
            break;
        }
    }
    return added;
}

const Language r_language = {.name = "R",
                             .symbol = "R_GlobalContext",
                             .evaluator = "Rf_eval",
                             .state_bytes = sizeof(R),
                             .detect = detect,
                             .path_key = path_key,
                             .add_frames = add_frames};
