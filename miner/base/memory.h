/* Allocation for the commands, which have nothing better to do without memory than to say so and
 * exit with status 2. */
#ifndef OPSCOPE_MINER_BASE_MEMORY_H
#define OPSCOPE_MINER_BASE_MEMORY_H

#include "core/base/map.h"
#include "core/base/text.h"

_Noreturn void exit_without_memory(void);

static inline void *checked(void *allocated) {
    if (!allocated) {
        exit_without_memory();
    }
    return allocated;
}

/* Zeroed. */
void *allocate(size_t count, size_t size);

/* Returns an array with room for `count` + 1 elements, given one that this function grew to hold
 * `count`. The capacity is implied: the next power of two. */
void *with_room(void *array, size_t count, size_t size);

/* The entry for a key other than 0, added with a zero value if absent. */
static inline MapEntry *map_entry(Map *map, uint64_t key) {
    return checked(map_insert(map, key));
}

/* The zeroed block that a key points to, allocated if absent. */
static inline void *map_item(Map *map, uint64_t key, size_t size) {
    return checked(map_block(map, key, size));
}

char *copy_string(const char *string);
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Hands the text over as a string that the caller frees, and leaves it empty. */
char *text_release(Text *text);

/* Distinct strings in order of arrival. A zeroed list is empty. */
typedef struct {
    char **items;
    size_t count;
    Map seen;
} StringSet;

void string_set_add(StringSet *set, const char *string);
void string_set_take(StringSet *set, char *string); /* and frees it */
#define string_set_format(set, ...) string_set_take(set, format_string(__VA_ARGS__))
bool string_set_has(const StringSet *set, const char *string);
void string_set_free(StringSet *set);

/* The items in qsort's order. The caller frees the array, and not the strings. */
char **string_set_sorted(const StringSet *set, int (*order)(const void *, const void *));

#endif
