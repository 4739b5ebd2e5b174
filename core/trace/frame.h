/* Call paths by name: how they are compared and stored. */
#ifndef OPSCOPE_CORE_TRACE_FRAME_H
#define OPSCOPE_CORE_TRACE_FRAME_H

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/call/routine.h"

#include <stdint.h>

/* Strings are never NULL, and empty where unknown. */
typedef struct {
    char *function;
    char *file;
    char *module;   /* the program's or library's file name, or its language's */
    char *code;     /* the expression, where R keeps no line */
    char *build_id; /* of a module without lines, for naming it later; no part of a frame's key */
    uint64_t line;
    uint64_t offset; /* of the call within the module, kept only where there is no line */
} Frame;

typedef enum {
    LANGUAGE_NATIVE,
    LANGUAGE_PYTHON,
    LANGUAGE_R,
    LANGUAGE_OCTAVE,
    LANGUAGE_JULIA,
    LANGUAGE_COUNT
} LanguageName;

/* What an interpreter's frames have as their module. */
extern const char *const language_modules[LANGUAGE_COUNT];

/* Innermost frame first. A zeroed Stack is empty; it owns its frames and their strings. */
typedef struct {
    Frame *frames;
    size_t count;
} Stack;

/* A frame to copy; its strings may be NULL. */
typedef struct {
    const char *function, *file, *module;
    uint64_t line, offset;
    const char *code, *build_id;
} FrameSource;

/* Adds an outer frame. False when memory runs out. */
bool stack_push(Stack *stack, FrameSource source);
bool stack_extend(Stack *stack, const Stack *outer);
void stack_truncate(Stack *stack, size_t count);
void stack_free(Stack *stack);

/* Leaves one frame of each recursion: the innermost. In an interpreter, methods of one file share
 * names, so two such frames in a row count as a recursion only at the same line. */
void stack_fold_recursion(Stack *stack);

/* Equal for equal frames, whatever addresses the program was loaded at. */
uint64_t stack_key(const Stack *stack);

/* A site's identity, for the shim and the miner alike. */
uint64_t site_key(const Stack *stack, Routine routine, const char *label);

LanguageName frame_language(const Frame *frame);

static inline bool frame_is_python(const Frame *frame) {
    return frame_language(frame) == LANGUAGE_PYTHON;
}

/* The list ends with NULL. */
bool frame_file_has_any(const Frame *frame, const char *const *parts);

/* Whether the user can edit it: it has a source line, outside system headers and installed
 * packages, or is a function of R's that no package has. */
bool frame_is_users(const Frame *frame);

/* Whether a line of an interpreter's makes its calls, with no compiled code of the user's between.
 * Julia's lines are compiled. */
bool stack_is_interpreted(const Stack *stack);

/* The shim folds the frames inside a LAPACK library into one, with neither line nor offset. */
bool stack_is_inside_lapack(const Stack *stack);

/* Whether it belongs to a package of linear algebra, whose functions do what their names say. */
bool frame_is_linear_algebra(const Frame *frame);

bool frames_share_function(const Frame *a, const Frame *b);

/* As pairs in a `detail` cell, where each frame starts with the key `function`. */
void stack_encode(const Stack *stack, Text *detail);
bool stack_decode(Span detail, Stack *stack, Error *error);

/* All the pairs that describe a site. */
void site_encode(const Stack *stack, Routine routine, const char *label, Text *detail);

#endif
