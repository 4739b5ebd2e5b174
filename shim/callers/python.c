/* The calling thread's Python frames, read without the GIL: taking it back could deadlock, and
 * frames that are waiting for this very call cannot change. */
#include "core/base/mix.h"
#include "shim/callers/language.h"
#include "shim/host/lock.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum { ABSENT = -1, INSTRUCTION_BYTES = 2, LASTING_FILES = 256 };

static const char NUMPY_WRAPPERS[] = "<__array_function__ internals>";

/* Byte offsets, or ABSENT where a version has no such member. */
typedef struct {
    int minor;
    int is_free_threaded;
    int thread_frame; /* the current frame, or the C frame that points to it */
    int c_frame_current;
    int frame_previous, frame_code, frame_instruction, frame_owner;
    int first_internal_owner; /* such frames are the interpreter's own */
    int code_instructions;    /* ABSENT where a frame holds an index and no pointer */
    int frame_copy, code_copies, first_copy; /* where each thread runs a copy of the bytecode */
    int code_file, code_name, code_first_line, code_line_table, code_version;
    int object_type, bytes_size, bytes_data;
    int string_length, string_state, ascii_data, compact_data;
    unsigned kind_unit, compact_bit, ascii_bit; /* within the state */
} PythonLayout;

static const PythonLayout layouts[] = {
#include "shim/callers/python_layouts.inc"
};

typedef struct {
    const PythonLayout *layout;
    const void *code_types[2]; /* a program that embeds Python can have a copy of its own */
    const char *(*thread_state)(void);
    int (*is_finalizing)(void);
    /* From 3.11 on the first. The second later came to take a lock of the interpreter's. */
    int (*place_at)(const void *code, int offset, int *line, int *column, int *last_line,
                    int *last_column);
    int (*line_at)(const void *code, int offset);
    _Atomic(const char *) lasting_files[LASTING_FILES]; /* their names, as lately met */
} Python;

static bool is_free_threaded(const Module *module) {
    return module_own_symbol(module, "_Py_DecRefShared") != NULL;
}

/* Older versions rewrite one static buffer at each call, so two threads must not ask at once. */
static void read_version(const char *(*get_version)(void), char *version, size_t size) {
    static Lock lock;
    if (lock_take(&lock)) {
        const char *text = get_version();
        (void)snprintf(version, size, "%.*s", (int)strcspn(text, " "), text);
        lock_release(&lock);
    }
}

static const PythonLayout *layout_for(const Module *module, const char *version) {
    long minor = strncmp(version, "3.", 2) == 0 ? strtol(version + 2, NULL, 10) : 0;
    /* Until 3.13, objects have a larger header in builds that trace references. */
    if (minor < 13 && module_own_symbol(module, "_Py_ForgetReference")) {
        return NULL;
    }
    size_t digits = strspn(version, "0123456789.");
    bool settled = version[digits] != 'a' && version[digits] != 'b';
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        if (settled && minor == layouts[i].minor &&
            layouts[i].is_free_threaded == is_free_threaded(module)) {
            return &layouts[i];
        }
    }
    return NULL;
}

static bool detect(const Module *module, void *state, Text *shown_version) {
    Python *python = state;
    const char *(*get_version)(void);
    char version[32] = "";
    bind_function(&get_version, module_own_symbol(module, "Py_GetVersion"));
    read_version(get_version, version, sizeof version);
    text_format(shown_version, "%s%s", version, is_free_threaded(module) ? ", free-threaded" : "");
    *python = (Python){.layout = layout_for(module, version),
                       .code_types = {module_own_symbol(module, "PyCode_Type"),
                                      module_own_symbol(program_module(), "PyCode_Type")}};
    return python->layout && python->code_types[0] &&
           bind_function(&python->thread_state,
                         module_own_symbol(module, "PyGILState_GetThisThreadState")) &&
           (bind_function(&python->place_at, module_own_symbol(module, "PyCode_Addr2Location")) ||
            bind_function(&python->line_at, module_own_symbol(module, "PyCode_Addr2Line"))) &&
           (bind_function(&python->is_finalizing, module_own_symbol(module, "Py_IsFinalizing")) ||
            bind_function(&python->is_finalizing, module_own_symbol(module, "_Py_IsFinalizing")));
}

typedef struct {
    const Python *python;
    const char *next;
    size_t visited;
    const char *frame; /* that walk_next reached */
    const char *code;
    int offset; /* in its bytecode */
} PythonWalk;

static const void *innermost_frame(const void *own_state) {
    const Python *python = own_state;
    const PythonLayout *layout = python->layout;
    /* At shutdown, a daemon thread's state is freed under it, though its frames are not. Shutdown
     * is announced first, so a second look tells whether the pointer that we read was sound. */
    const char *state = python->is_finalizing() ? NULL : python->thread_state();
    const char *frame = state ? pointer_at(state, layout->thread_frame) : NULL;
    if (python->is_finalizing()) {
        frame = NULL;
    }
    if (frame && layout->c_frame_current != ABSENT) {
        frame = pointer_at(frame, layout->c_frame_current);
    }
    return frame;
}

static PythonWalk walk_start(const Python *python) {
    return (PythonWalk){.python = python, .next = innermost_frame(python)};
}

/* In bytes. It lies outside the code where another thread has just replaced the list of copies. */
static ptrdiff_t offset_in(const PythonLayout *layout, const char *frame, const char *code) {
    if (layout->code_instructions == ABSENT) {
        return (ptrdiff_t)integer_at(frame, layout->frame_instruction) * INSTRUCTION_BYTES;
    }
    int copy = layout->frame_copy == ABSENT ? 0 : integer_at(frame, layout->frame_copy);
    const char *start = copy > 0 ? pointer_at(pointer_at(code, layout->code_copies),
                                              layout->first_copy + copy * (int)sizeof start)
                                 : code + layout->code_instructions;
    return pointer_at(frame, layout->frame_instruction) - start;
}

static bool walk_next(PythonWalk *walk) {
    const uintptr_t tag_bits = 3; /* of a stack reference, from 3.14 on */
    const PythonLayout *layout = walk->python->layout;
    while (walk->next && walk->visited++ < MOST_INTERPRETED_FRAMES) {
        const char *frame = walk->next;
        walk->next = pointer_at(frame, layout->frame_previous);
        if (layout->frame_owner != ABSENT &&
            frame[layout->frame_owner] >= layout->first_internal_owner) {
            continue;
        }
        const char *code = pointer_at(frame, layout->frame_code);
        code = code ? code - ((uintptr_t)code & tag_bits) : NULL;
        const void *type = code ? pointer_at(code, layout->object_type) : NULL;
        if (type && (type == walk->python->code_types[0] || type == walk->python->code_types[1])) {
            walk->frame = frame;
            walk->code = code;
            walk->offset = (int)offset_in(layout, frame, code);
            return true;
        }
    }
    return false;
}

typedef struct {
    Span bytes;
    size_t width; /* of a character */
    bool is_ascii;
} Characters;

static Characters characters_of(const PythonLayout *layout, const char *string) {
    unsigned state = (unsigned)integer_at(string, layout->string_state);
    /* Only a subclass of str keeps its characters elsewhere. */
    if (!(state & layout->compact_bit)) {
        return (Characters){span_of("?"), 1, true};
    }
    size_t width = state & layout->ascii_bit ? 1 : state / layout->kind_unit % 8;
    const char *data =
        string + (state & layout->ascii_bit ? layout->ascii_data : layout->compact_data);
    return (Characters){
        {data, size_at(string, layout->string_length) * width}, width, state & layout->ascii_bit};
}

static bool lies_in_package(Span path) {
    const Span folder = span_of("-packages/");
    const char *end = path.data + path.length;
    const char *dash = memchr(path.data, '-', path.length);
    while (dash && (size_t)(end - dash) >= folder.length) {
        if (memcmp(dash, folder.data, folder.length) == 0) {
            return true;
        }
        dash = memchr(dash + 1, '-', (size_t)(end - dash - 1));
    }
    return false;
}

/* Packages are not compiled over and over, nor the wrappers that numpy before 1.25 generates. */
static bool is_lasting(const Python *python, const char *file) {
    _Atomic(const char *) *known =
        &((Python *)python)->lasting_files[scramble((uintptr_t)file) % LASTING_FILES];
    if (atomic_load_explicit(known, memory_order_relaxed) == file) {
        return true;
    }
    Span path = characters_of(python->layout, file).bytes;
    bool lasts = lies_in_package(path) || span_is(path, NUMPY_WRAPPERS);
    if (lasts) {
        atomic_store_explicit(known, file, memory_order_relaxed);
    }
    return lasts;
}

/* Both kinds of object keep their hash, once it is known, right after their length. The compiler
 * has hashed most. */
static uint64_t hash_of(const char *object, int length_offset, Span contents) {
    size_t known = size_at(object, length_offset + (int)sizeof(size_t));
    return known != SIZE_MAX ? known : XXH3_64bits(contents.data, contents.length);
}

static uint64_t hash_of_string(const PythonLayout *layout, const char *string) {
    return hash_of(string, layout->string_length, characters_of(layout, string).bytes);
}

static uint32_t version_of(const PythonLayout *layout, const char *code) {
    return layout->code_version == ABSENT ? 0 : (uint32_t)integer_at(code, layout->code_version);
}

/* A freed code object's address can be reused, and so can those of its strings. */
static uint64_t code_identity(const Python *python, const char *code) {
    const PythonLayout *layout = python->layout;
    if (version_of(layout, code) != 0) {
        return (uintptr_t)code ^ (uint64_t)version_of(layout, code) << 32;
    }
    const char *lines = pointer_at(code, layout->code_line_table);
    const char *file = pointer_at(code, layout->code_file);
    const char *name = pointer_at(code, layout->code_name);
    if (is_lasting(python, file)) {
        return (uintptr_t)code + ((uintptr_t)file << 16) + ((uintptr_t)lines << 24) +
               ((uintptr_t)name << 32);
    }
    Span table = {lines + layout->bytes_data, size_at(lines, layout->bytes_size)};
    return hash_of_string(layout, file) + 3 * hash_of_string(layout, name) +
           5 * hash_of(lines, layout->bytes_size, table) +
           (uint64_t)integer_at(code, layout->code_first_line);
}

static uint64_t path_key(const void *state) {
    const Python *python = state;
    uint64_t key = 0;
    for (PythonWalk walk = walk_start(python); walk_next(&walk);) {
        key = nonzero(mix(key + (uint64_t)walk.offset, code_identity(python, walk.code)));
    }
    return key;
}

static void add_premise(PathPremises *premises, const char *object, int offset) {
    if (premises->count < MOST_PATH_PREMISES) {
        premises->items[premises->count++] = premise_at(object + offset);
    }
}

/* An instruction's address says which code it is in, unless that has been freed and another has
 * taken its place. That happens to what a program compiles as it runs, a file at a time. */
static void add_code_premises(const PythonWalk *walk, const char *caller_code,
                              PathPremises *premises) {
    const PythonLayout *layout = walk->python->layout;
    const char *code = walk->code;
    const char *file = pointer_at(code, layout->code_file);
    bool is_checked = !is_lasting(walk->python, file) &&
                      !(caller_code && pointer_at(caller_code, layout->code_file) == file);
    if (is_checked || layout->code_instructions == ABSENT) {
        add_premise(premises, walk->frame, layout->frame_code);
    }
    if (is_checked && version_of(layout, code) != 0) {
        add_premise(premises, code, layout->code_version);
    } else if (is_checked) {
        const char *lines = pointer_at(code, layout->code_line_table);
        add_premise(premises, code, layout->code_line_table);
        add_premise(premises, lines, layout->bytes_size + (int)sizeof(size_t));
        add_premise(premises, code, layout->code_file);
        add_premise(premises, file, layout->string_length);
        /* The end of its name, where those of a notebook's cells differ. */
        Span name = characters_of(layout, file).bytes;
        add_premise(premises, name.data, name.length > 4 ? (int)name.length - 4 : 0);
    }
}

static bool take_premises(const void *state, PathPremises *premises) {
    const PythonLayout *layout = ((const Python *)state)->layout;
    PythonWalk walk = walk_start(state);
    const char *frame = walk.next;
    premises->count = 0;
    for (walk_next(&walk); frame && premises->count < MOST_PATH_PREMISES;) {
        add_premise(premises, frame, layout->frame_instruction);
        if (frame == walk.frame) {
            PythonWalk own = walk;
            bool has_caller = walk_next(&walk);
            add_code_premises(&own, has_caller ? walk.code : NULL, premises);
        }
        add_premise(premises, frame, layout->frame_previous);
        frame = pointer_at(frame, layout->frame_previous);
    }
    return premises->count < MOST_PATH_PREMISES;
}

static void add_utf8(Text *text, uint32_t point) {
    /* Python holds the stray bytes of a file name as lone surrogates. */
    bool is_byte = point < 0x80 || (point >= 0xdc80 && point <= 0xdcff);
    size_t trailing = is_byte ? 0 : 1 + (size_t)(point >= 0x800) + (size_t)(point >= 0x10000);
    char bytes[4];
    for (size_t i = trailing; i > 0; i--, point >>= 6) {
        bytes[i] = (char)(0x80 | (point & 0x3f));
    }
    bytes[0] = (char)(is_byte ? point : 0xff80U >> trailing | point);
    text_append(text, (Span){bytes, trailing + 1});
}

static const char *decode(const PythonLayout *layout, const char *string, Text *text) {
    Characters characters = characters_of(layout, string);
    text_truncate(text, 0);
    if (characters.is_ascii) {
        text_append(text, characters.bytes);
    }
    for (size_t at = 0; !characters.is_ascii && at < characters.bytes.length;
         at += characters.width) {
        uint32_t point = 0;
        memcpy(&point, characters.bytes.data + at, characters.width);
        add_utf8(text, point);
    }
    return text_string(text);
}

static int line_of(const PythonWalk *walk) {
    const Python *python = walk->python;
    if (!python->place_at) {
        return python->line_at(walk->code, walk->offset);
    }
    int line = 0;
    int unused[3];
    /* For a code object, the size of an object counts its instructions. */
    if (walk->offset / INSTRUCTION_BYTES < (int)size_at(walk->code, python->layout->bytes_size)) {
        python->place_at(walk->code, walk->offset, &line, &unused[0], &unused[1], &unused[2]);
    }
    return line;
}

static bool add_frames(const void *state, NativeFrames native, Stack *stack, Text *note) {
    (void)native;
    (void)note;
    const Python *python = state;
    const PythonLayout *layout = python->layout;
    Text function = {0};
    Text file = {0};
    bool added = true;
    const char *inner_code = NULL;
    for (PythonWalk walk = walk_start(python); added && walk_next(&walk);) {
        /* Only the code object tells a recursion from a call of another class's method. */
        if (walk.code == inner_code) {
            continue;
        }
        inner_code = walk.code;
        int line = line_of(&walk);
        const char *path = decode(layout, pointer_at(walk.code, layout->code_file), &file);
        /* numpy before 1.25 wraps its functions in generated code that has no source to show. */
        if (line > 0 && strcmp(path, NUMPY_WRAPPERS) != 0) {
            added = stack_push(
                stack,
                (FrameSource){
                    .function = decode(layout, pointer_at(walk.code, layout->code_name), &function),
                    .file = path,
                    .module = language_modules[LANGUAGE_PYTHON],
                    .line = (uint64_t)line});
        }
    }
    text_free(&function);
    text_free(&file);
    return added;
}

const Language python_language = {.name = "Python",
                                  .symbol = "Py_GetVersion",
                                  .state_bytes = sizeof(Python),
                                  .detect = detect,
                                  .path_key = path_key,
                                  .innermost_frame = innermost_frame,
                                  .take_premises = take_premises,
                                  .add_frames = add_frames};
