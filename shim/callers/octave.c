/* Octave's frames, from its evaluator's own backtrace. That comes as libstdc++'s types. */
#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/callers/language.h"

#include <stdlib.h>

/* The numbers in the library's name, for Octave 7 to 10. */
enum { OLDEST_LIBRARY = 10, NEWEST_LIBRARY = 13 };

typedef struct {
    char *data;
    size_t length;
    char short_data[16];
} CxxString;

/* A node of std::list<octave::frame_info>. */
typedef struct FrameNode {
    struct FrameNode *next, *previous;
    CxxString file, function;
    int line, column;
} FrameNode;

/* Its last node points back to where it was returned, so a walk goes by the count. */
typedef struct {
    FrameNode *first, *last;
    size_t count;
} FrameList;

typedef struct {
    const void *(*evaluator)(const CxxString *caller); /* from Octave 8 on it takes no argument */
    FrameList (*backtrace)(const void *evaluator, int64_t *current_frame, bool with_parents);
    int (*current_line)(const void *evaluator);
    void (*delete)(void *block);
} Octave;

static const char CURRENT_LINE[] = "_ZNK6octave14tree_evaluator12current_lineEv";

static bool detect(const Module *module, void *state, Text *version) {
    Octave *octave = state;
    const char *name = module_name(module);
    const char *ending = strstr(name, ".so.");
    long number = ending ? strtol(ending + strlen(".so."), NULL, 10) : 0;
    text_add(version, name);
    return number >= OLDEST_LIBRARY && number <= NEWEST_LIBRARY &&
           (bind_function(&octave->evaluator,
                          module_own_symbol(module, "_ZN6octave17__get_evaluator__Ev")) ||
            bind_function(&octave->evaluator,
                          module_own_symbol(module, "_ZN6octave17__get_evaluator__ERKNSt7__cxx1112"
                                                    "basic_stringIcSt11char_traitsIcESaIcEEE"))) &&
           bind_function(&octave->backtrace,
                         module_own_symbol(
                             module, "_ZNK6octave14tree_evaluator14backtrace_infoB5cxx11ERlb")) &&
           bind_function(&octave->current_line, module_own_symbol(module, CURRENT_LINE)) &&
           bind_function(&octave->delete, module_symbol(module, "_ZdlPv"));
}

static const void *evaluator_of(const Octave *octave) {
    CxxString nobody = {0};
    nobody.data = nobody.short_data;
    return octave->evaluator(&nobody);
}

static FrameList frames_of(const Octave *octave) {
    int64_t current_frame = -1;
    return octave->backtrace(evaluator_of(octave), &current_frame, false);
}

static void free_string(const Octave *octave, CxxString *string) {
    if (string->data != string->short_data) {
        octave->delete (string->data);
    }
}

/* Frees the first frame. */
static void drop_frame(const Octave *octave, FrameList *frames) {
    FrameNode *frame = frames->first;
    frames->first = frame->next;
    frames->count--;
    free_string(octave, &frame->file);
    free_string(octave, &frame->function);
    octave->delete (frame);
}

static uint64_t coarse_key(const void *state) {
    const Octave *octave = state;
    return (uint64_t)octave->current_line(evaluator_of(octave));
}

static uint64_t path_key(const void *state) {
    const Octave *octave = state;
    uint64_t key = coarse_key(octave);
    for (FrameList frames = frames_of(octave); frames.count > 0; drop_frame(octave, &frames)) {
        const FrameNode *frame = frames.first;
        key = fingerprint_bytes(mix(key, (uint64_t)frame->line),
                                (Span){frame->file.data, frame->file.length});
        key = fingerprint_bytes(key, (Span){frame->function.data, frame->function.length});
    }
    return nonzero(key);
}

static bool add_frame(Stack *stack, const char *function, const char *file, int line) {
    return stack->count >= MOST_INTERPRETED_FRAMES ||
           stack_push(stack, (FrameSource){.function = function,
                                           .file = file[0] ? file : "(command line)",
                                           .module = language_modules[LANGUAGE_OCTAVE],
                                           .line = line > 0 ? (uint64_t)line : 0});
}

static bool add_frames(const void *state, NativeFrames native, Stack *stack, Text *note) {
    (void)native;
    (void)note;
    const Octave *octave = state;
    FrameList frames = frames_of(octave);
    /* What is typed at the prompt, or given by --eval, has no frame. */
    bool added = frames.count > 0 ||
                 add_frame(stack, "<top level>", "", octave->current_line(evaluator_of(octave)));
    for (; frames.count > 0; drop_frame(octave, &frames)) {
        const FrameNode *frame = frames.first;
        added = added && add_frame(stack, frame->function.data, frame->file.data, frame->line);
    }
    return added;
}

const Language octave_language = {.name = "Octave",
                                  .symbol = CURRENT_LINE,
                                  .evaluator = "6octave14tree_evaluator",
                                  .state_bytes = sizeof(Octave),
                                  .detect = detect,
                                  .path_key = path_key,
                                  .coarse_key = coarse_key,
                                  .add_frames = add_frames};
