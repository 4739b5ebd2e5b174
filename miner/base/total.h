/* Sums of FLOPs and of nanoseconds, which a cluster takes past 2^64 within hours or weeks. */
#ifndef OPSCOPE_MINER_BASE_TOTAL_H
#define OPSCOPE_MINER_BASE_TOTAL_H

#include "core/base/error.h"
#include "core/base/text.h"

typedef __uint128_t Total;

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* `things` names them for the message. */
static inline bool add_count(uint64_t *sum, uint64_t count, const char *things, Error *error) {
    return !__builtin_add_overflow(*sum, count, sum) ||
           fail(error, "the %s add up to more than 64 bits hold", things);
}

/* -1, 0 or 1, as qsort wants it. */
static inline int order_of(Total a, Total b) {
    return (a > b) - (a < b);
}

typedef struct {
    char text[40];
} TotalDigits;

TotalDigits total_digits(Total total);

/* Rounds; 0 for a value below 0 or NaN. */
Total total_of(double value);

/* As trace_parse_number, up to 30 digits. Sums of such numbers cannot wrap. */
bool parse_total(Span cell, const char *column, Total *total, Error *error);

/* Reads back whatever total_of gives. */
bool parse_rounded(Span cell, const char *column, double *value, Error *error);

#endif
