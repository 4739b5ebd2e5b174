/* How a call was served, or why it was not. The shim counts these, and --stats prints them. */
#ifndef OPSCOPE_CORE_CALL_SERVICES_H
#define OPSCOPE_CORE_CALL_SERVICES_H

#include <stdbool.h>

/* What the user must allow to differ from the library's answer. Each includes those before it. */
typedef enum { LEVEL_SAME_BITS, LEVEL_ROUNDING, LEVEL_EQUIVALENT, LEVEL_COUNT } Level;

static const struct {
    char option[24]; /* after "opscope run" */
    char variable[20];
} LEVELS[LEVEL_COUNT] = {{"", ""},
                         {" --allow-rounding", "OPSCOPE_ROUNDING"},
                         {" --allow-equivalent", "OPSCOPE_EQUIVALENT"}};

typedef enum {
#define SERVICE(id, ...) SERVICE_##id,
#include "core/call/services.inc"
#undef SERVICE
    SERVICE_COUNT
} Service;

static const struct {
    char name[20];
    Level level;
} SERVICES[SERVICE_COUNT] = {
#define SERVICE(id, name, level, words) {name, LEVEL_##level},
#include "core/call/services.inc"
#undef SERVICE
};

static inline bool is_served(Service service) {
    return service >= SERVICE_WHOLE;
}

static inline Service more_telling(Service a, Service b) {
    return a > b ? a : b;
}

#endif
