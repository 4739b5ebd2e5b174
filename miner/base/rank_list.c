#include "miner/base/rank_list.h"

#include "core/trace/detail.h"
#include "core/trace/trace.h"
#include "miner/base/units.h"

#include <stdlib.h>

enum { MOST_SHOWN_RANGES = 8, NO_NUMBER = -2 };

/* A rank under nested launchers, such as 1.0, is no number. */
static long number_of(const char *rank) {
    unsigned long number = strtoul(rank, NULL, 10);
    bool is_plain = number < MOST_RANGED_RANKS && strcmp(digits_of(number).text, rank) == 0;
    return is_plain ? (long)number : NO_NUMBER;
}

static int by_number(const void *left, const void *right) {
    const char *a = *(char *const *)left;
    const char *b = *(char *const *)right;
    long order = number_of(a) - number_of(b);
    return order ? (order > 0) - (order < 0) : strverscmp(a, b);
}

/* Returns how many ranks did not fit. */
static size_t add_ranges(const StringSet *ranks, const char *separator, size_t most, Text *list) {
    char **sorted = string_set_sorted(ranks, by_number);
    size_t first = 0;
    for (size_t ranges = 0; first < ranks->count && ranges < most; ranges++) {
        size_t last = first;
        while (last + 1 < ranks->count &&
               number_of(sorted[last + 1]) == number_of(sorted[last]) + 1) {
            last++;
        }
        text_format(list, "%s%s", ranges > 0 ? separator : "", sorted[first]);
        if (last > first) {
            text_format(list, "-%s", sorted[last]);
        }
        first = last + 1;
    }
    free((void *)sorted);
    return ranks->count - first;
}

void rank_list_encode(const StringSet *ranks, const char *key, Text *detail) {
    if (ranks->count > 0) {
        Text list = {0};
        add_ranges(ranks, "|", SIZE_MAX, &list);
        char *value = text_release(&list);
        detail_add(detail, key, value);
        free(value);
    }
}

/* `least` is where the next range may start. */
static bool add_range(char *range, long *least, StringSet *ranks) {
    const char *first = strsep(&range, "-");
    if (!range) {
        string_set_add(ranks, first);
        return first[0] != '\0';
    }
    long from = number_of(first);
    long to = number_of(range);
    if (from < *least || to < from) {
        return false;
    }
    for (long rank = from; rank <= to; rank++) {
        string_set_add(ranks, digits_of((uint64_t)rank).text);
    }
    *least = to + 1;
    return true;
}

bool rank_list_decode(Span detail, const char *key, StringSet *ranks, Error *error) {
    Span value = detail_value(detail, key);
    char *list = checked(strndup(value.data, value.length));
    bool valid = true;
    long least = 0;
    for (char *rest = detail_has(detail, key) ? list : NULL; rest && valid;) {
        valid = add_range(strsep(&rest, "|"), &least, ranks);
    }
    free(list);
    return valid || refuse_cell(value, key, "not a rising list such as 0-3|6", error);
}

void add_rank_phrase(const StringSet *ranks, Text *phrase) {
    text_format(phrase, "rank%s ", plural(ranks->count));
    size_t rest = add_ranges(ranks, ", ", MOST_SHOWN_RANGES, phrase);
    if (rest > 0) {
        text_format(phrase, " and %s more", show_count(rest).text);
    }
}
