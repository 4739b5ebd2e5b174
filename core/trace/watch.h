/* What a `watch` row says: whether one element of a result was read. */
#ifndef OPSCOPE_CORE_TRACE_WATCH_H
#define OPSCOPE_CORE_TRACE_WATCH_H

/* Where in the result it lies. */
typedef enum {
    PLACE_ELSEWHERE, /* than all of the following */
    PLACE_DIAGONAL,
    PLACE_LAST_ROW,
    PLACE_FIRST_ROW,
    PLACE_LAST_COLUMN,
    PLACE_FIRST_COLUMN,
    PLACE_COUNT
} WatchPlace;

typedef enum { FATE_READ, FATE_UNREAD, FATE_UNKNOWN, FATE_COUNT } Fate;

static const char *const PLACE_NAMES[PLACE_COUNT] = {"elsewhere", "diagonal",    "last_row",
                                                     "first_row", "last_column", "first_column"};
static const char *const FATE_NAMES[FATE_COUNT] = {"read", "unread", "unknown"};

enum { LEAST_WATCHED_FLOPS = 1 << 23, LEAST_WATCHED_SIDE = 16 };

#endif
