#include "miner/analysis/flow/chain.h"

#include <math.h>
#include <stdlib.h>

/* For the factors from one index to another. */
typedef struct {
    double cost[MOST_CHAIN_FACTORS][MOST_CHAIN_FACTORS];
    size_t split[MOST_CHAIN_FACTORS][MOST_CHAIN_FACTORS]; /* the last factor of the left part */
} Orders;

static Orders find_orders(const Chain *chain) {
    Orders orders = {0};
    const uint64_t *sizes = chain->sizes;
    for (size_t span = 1; span < chain->count; span++) {
        for (size_t first = 0, last = span; last < chain->count; first++, last++) {
            orders.cost[first][last] = INFINITY;
            for (size_t split = first; split < last; split++) {
                double cost =
                    orders.cost[first][split] + orders.cost[split + 1][last] +
                    (double)sizes[first] * (double)sizes[split + 1] * (double)sizes[last + 1];
                if (cost < orders.cost[first][last]) {
                    orders.cost[first][last] = cost;
                    orders.split[first][last] = split;
                }
            }
        }
    }
    return orders;
}

Chain chain_reversed(const Chain *chain) {
    Chain reversed = {.count = chain->count};
    for (size_t i = 0; i <= chain->count; i++) {
        reversed.sizes[i] = chain->sizes[chain->count - i];
    }
    return reversed;
}

double chain_least_cost(const Chain *chain) {
    return find_orders(chain).cost[0][chain->count - 1];
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the chain is long */
static void add_part(const Orders *orders, size_t first, size_t last, const char *times,
                     Text *text) {
    if (first == last) {
        text_format(text, "%c", (char)('A' + first));
        return;
    }
    size_t split = orders->split[first][last];
    text_add(text, split > first ? "(" : "");
    add_part(orders, first, split, times, text);
    text_format(text, "%s%s%s", split > first ? ")" : "", times, split + 1 < last ? "(" : "");
    add_part(orders, split + 1, last, times, text);
    text_add(text, split + 1 < last ? ")" : "");
}

void chain_add_best_order(const Chain *chain, const char *times, Text *text) {
    Orders orders = find_orders(chain);
    add_part(&orders, 0, chain->count - 1, times, text);
}

void chain_encode(const Chain *chain, Text *text) {
    for (size_t i = 0; i <= chain->count; i++) {
        text_format(text, "%s%s", i > 0 ? "x" : "", digits_of(chain->sizes[i]).text);
    }
}

Chain chain_decode(const char *text) {
    Chain chain = {0};
    char *rest = NULL;
    chain.sizes[0] = strtoull(text, &rest, 10);
    while (*rest == 'x' && chain.count < MOST_CHAIN_FACTORS) {
        chain.sizes[++chain.count] = strtoull(rest + 1, &rest, 10);
    }
    return *rest || chain.count < 2 ? (Chain){0} : chain;
}
