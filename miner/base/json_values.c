#include "miner/base/json_values.h"

#include <math.h>

enum { SIGNIFICANT_DIGITS = 12 };

json_t *json_text(const char *string) {
    json_t *value = json_string(string);
    if (!value) {
        Text printable = {0};
        text_add_printable(&printable, string);
        value = json_string(text_string(&printable));
        text_free(&printable);
    }
    return checked(value);
}

json_t *json_figure(double value) {
    return isfinite(value) ? checked(json_real(value)) : json_null();
}

json_t *json_count(Total count) {
    return checked(count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count));
}

void json_put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        exit_without_memory();
    }
}

void json_push(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) {
        exit_without_memory();
    }
}

void json_print(json_t *document, FILE *out) {
    json_dumpf(document, out, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    (void)fputc('\n', out);
    json_decref(document);
}

json_t *json_text_or_null(const char *string) {
    return string[0] ? json_text(string) : json_null();
}

json_t *json_texts(const StringSet *strings) {
    json_t *array = json_array();
    for (size_t i = 0; i < strings->count; i++) {
        json_push(array, json_text(strings->items[i]));
    }
    return array;
}
