/* R's objects, read in place: its accessors can allocate or raise errors. Their header has been
 * the same since R 3.5. */
#ifndef OPSCOPE_SHIM_CALLERS_R_OBJECTS_H
#define OPSCOPE_SHIM_CALLERS_R_OBJECTS_H

#include "core/base/text.h"

#include <stdint.h>

typedef enum {
    R_NIL = 0,
    R_SYMBOL = 1,
    R_PAIRS = 2,
    R_CLOSURE = 3,
    R_ENVIRONMENT = 4,
    R_PROMISE = 5,
    R_CALL = 6,
    R_CHARACTERS = 9,
    R_LOGICALS = 10,
    R_INTEGERS = 13,
    R_REALS = 14,
    R_STRINGS = 16,
    R_LIST = 19,
    R_BYTECODE = 21,
} RType;

typedef const struct RObject *RValue;

struct RObject {
    uint64_t header;
    RValue attributes;
    const void *links[2];
    union {
        struct {
            RValue first, rest, tag;
        }; /* also bytecode: its instructions and constants */
        struct {
            RValue formals, body, environment;
        }; /* also a promise, with its value first */
        struct {
            RValue bindings, enclosure, table;
        };
        RValue name;
        uint64_t length;
    };
};

/* A vector that is computed on demand has no elements in place, so it counts as none. */
static inline bool r_is(RValue value, RType type) {
    enum { TYPE_BITS = 31, COMPUTED_BIT = 128 };
    return value && (value->header & (TYPE_BITS | COMPUTED_BIT)) == type;
}

static inline const void *r_elements(RValue vector) {
    return &vector->length + 2;
}

static inline RValue r_element(RValue list, uint64_t index) {
    return ((const RValue *)r_elements(list))[index];
}

/* A symbol's name, or a vector's first string; otherwise empty. */
const char *r_text(RValue value);

/* These give NULL where there is none. */
RValue r_attribute(RValue value, const char *name);
RValue r_variable(RValue environment, const char *name);

/* Both look only at the first few dozen nodes. Equal expressions have equal keys. */
uint64_t r_expression_key(RValue expression);
void r_add_expression(Text *text, RValue expression);

/* The one call in a function's body that can reach BLAS with no frame of its own; NULL where it
 * has none or several. */
RValue r_only_product(RValue body);

#endif
