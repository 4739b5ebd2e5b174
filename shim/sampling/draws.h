/* Sampling by content: a probe of each call picks the same products every time, so a repeat shows
 * however long ago its original came. */
#ifndef OPSCOPE_SHIM_SAMPLING_DRAWS_H
#define OPSCOPE_SHIM_SAMPLING_DRAWS_H

#include <stdint.h>

enum { DRAW_BUCKETS = 1024 };

/* A thread's draws. A zeroed one is at its start. */
typedef struct {
    uint64_t calls;
    unsigned halvings; /* of the chance, which only falls: what is drawn now was drawn before */
    uint16_t drawn[DRAW_BUCKETS]; /* by probe, since the latest halving */
} Draws;

/* 0 for a call that is not drawn; otherwise one in how many is. Each bit of `thinning` halves the
 * chance. */
uint64_t draw_call(Draws *draws, uint64_t probe, unsigned thinning);

#endif
