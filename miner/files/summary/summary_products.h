/* A few fingerprints for each site of a summary, by which merging finds what the ranks or
 * processes of a run have in common. Their number does not grow with the calls. */
#ifndef OPSCOPE_MINER_FILES_SUMMARY_SUMMARY_PRODUCTS_H
#define OPSCOPE_MINER_FILES_SUMMARY_SUMMARY_PRODUCTS_H

#include "miner/analysis/pass/mining.h"

enum { MOST_LISTED_PRODUCTS = 64 };

/* The lowest fingerprints of a site, rising. A zeroed list is empty. */
typedef struct {
    uint64_t products[MOST_LISTED_PRODUCTS];
    size_t count;
    uint64_t limit; /* no other one is this low */
} ProductList;

void product_list_add(ProductList *list, const FirstCall *call, uint64_t limit);

/* The run that all of the inputs belong to, where its other summaries may be merged with theirs.
 * Otherwise 0, as for a baseline, which should not change with the values. */
uint64_t summary_run(const Mining *mining, bool with_times);

/* Pairs for the start row, and for a site's. */
void summary_add_run(uint64_t run, Text *detail);
void summary_add_products(const ProductList *list, Text *detail);

/* From the start row. `number` is one that no other summary has. */
Member summary_member(Span detail, uint64_t number);

/* From a site's row, whose own figures are `tally`. */
void summary_read_products(Span detail, const Member *member, const Tally *tally, Site *site,
                           Across *across);

#endif
