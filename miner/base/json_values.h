/* Helpers that keep JSON documents valid. */
#ifndef OPSCOPE_MINER_BASE_JSON_VALUES_H
#define OPSCOPE_MINER_BASE_JSON_VALUES_H

#include "miner/base/memory.h"
#include "miner/base/total.h"

#include <jansson.h>
#include <stdio.h>

/* These return a new reference, and never NULL. */
json_t *json_text_or_null(const char *string); /* null for an empty one */
json_t *json_text(const char *string);         /* bytes that are not UTF-8 become escapes */
json_t *json_figure(double value);             /* null for NaN and infinities */
json_t *json_count(Total count);               /* a real number from 2^63 on */
json_t *json_texts(const StringSet *strings);

/* These take the value's reference over. */
void json_put(json_t *object, const char *key, json_t *value);
void json_push(json_t *array, json_t *value);
void json_print(json_t *document, FILE *out);

#endif
