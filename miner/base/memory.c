#include "miner/base/memory.h"

#include "core/content/fingerprint.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void exit_without_memory(void) {
    (void)fputs("opscope: out of memory\n", stderr);
    exit(2);
}

void *allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *with_room(void *array, size_t count, size_t size) {
    bool full = (count & (count - 1)) == 0;
    return full ? checked(reallocarray(array, count ? 2 * count : 1, size)) : array;
}

char *copy_string(const char *string) {
    return checked(strdup(string));
}

char *format_string(const char *format, ...) {
    char *string;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    return checked(length >= 0 ? string : NULL);
}

char *text_release(Text *text) {
    if (text->failed) {
        exit_without_memory();
    }
    char *string = copy_string(text_string(text));
    text_free(text);
    return string;
}

void string_set_add(StringSet *set, const char *string) {
    if (map_entry(&set->seen, fingerprint_bytes(0, span_of(string)))->number++ == 0) {
        set->items = with_room(set->items, set->count, sizeof *set->items);
        set->items[set->count++] = copy_string(string);
    }
}

void string_set_take(StringSet *set, char *string) {
    string_set_add(set, string);
    free(string);
}

bool string_set_has(const StringSet *set, const char *string) {
    return map_find(&set->seen, fingerprint_bytes(0, span_of(string))) != NULL;
}

void string_set_free(StringSet *set) {
    for (size_t i = 0; i < set->count; i++) {
        free(set->items[i]);
    }
    free(set->items);
    map_free(&set->seen);
    *set = (StringSet){0};
}

char **string_set_sorted(const StringSet *set, int (*order)(const void *, const void *)) {
    char **sorted = allocate(set->count, sizeof *sorted);
    for (size_t i = 0; i < set->count; i++) {
        sorted[i] = set->items[i];
    }
    qsort((void *)sorted, set->count, sizeof *sorted, order);
    return sorted;
}
