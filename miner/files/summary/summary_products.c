#include "miner/files/summary/summary_products.h"

#include "miner/files/rows/pairs.h"

#include <inttypes.h>
#include <stdlib.h>

void product_list_add(ProductList *list, const FirstCall *call, uint64_t limit) {
    limit = call->limit < limit ? call->limit : limit;
    list->limit = list->count == 0 || limit < list->limit ? limit : list->limit;
    if (call->product > list->limit) {
        return;
    }
    if (list->count == MOST_LISTED_PRODUCTS) {
        uint64_t highest = list->products[list->count - 1];
        list->limit = (call->product > highest ? call->product : highest) - 1;
        list->count -= call->product < highest;
    }
    if (list->count < MOST_LISTED_PRODUCTS) {
        size_t place = list->count++;
        for (; place > 0 && list->products[place - 1] > call->product; place--) {
            list->products[place] = list->products[place - 1];
        }
        list->products[place] = call->product;
    }
}

uint64_t summary_run(const Mining *mining, bool with_times) {
    const Across *across = &mining->across;
    uint64_t run = across->count > 0 ? across->calls[0].member.run : 0;
    for (size_t i = 0; i < across->count; i++) {
        run = across->calls[i].member.run == run ? run : 0;
    }
    return run == RUN_OF_RANKS || with_times ? run : 0;
}

void summary_add_run(uint64_t run, Text *detail) {
    if (run != 0) {
        text_format(detail, " run=%016" PRIx64, run);
    }
}

void summary_add_products(const ProductList *list, Text *detail) {
    if (list->count > 0) {
        text_format(detail, " products=%016" PRIx64, list->limit);
    }
    for (size_t i = 0; i < list->count && list->products[i] <= list->limit; i++) {
        text_format(detail, "/%016" PRIx64, list->products[i]);
    }
}

Member summary_member(Span detail, uint64_t number) {
    uint64_t run = detail_integer(detail, "run", 16);
    /* Counted from the top, to differ from every process of a trace. */
    return (Member){.run = run, .number = UINT64_MAX - number, .is_rank = run == RUN_OF_RANKS};
}

void summary_read_products(Span detail, const Member *member, const Tally *tally, Site *site,
                           Across *across) {
    char *list = pair_text(detail, "products");
    if (member->run != 0 && tally_working_calls(tally) > 0) {
        char *rest = NULL;
        FirstCall call = {.limit = strtoull(list, &rest, 16),
                          .member = *member,
                          .tally = &site->tally,
                          .start = UINT64_MAX,
                          .end = UINT64_MAX,
                          .weight = 1,
                          .flops = (double)tally->flops / (double)tally_working_calls(tally)};
        while (*rest == '/' && (call.product = strtoull(rest + 1, &rest, 16)) <= call.limit) {
            across_add(across, call);
        }
    }
    free(list);
}
