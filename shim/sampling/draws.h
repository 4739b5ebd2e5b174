/* Sampling by content: a probe of each call picks the same products every time, so a repeat shows
 * however long ago its original came. */
#ifndef OPSCOPE_SHIM_SAMPLING_DRAWS_H
#define OPSCOPE_SHIM_SAMPLING_DRAWS_H

#include "core/call/call.h"

enum { DRAW_BUCKETS = 1024 };

/* A thread's draws. A zeroed one is at its start. */
typedef struct {
    uint64_t calls, halving_at;
    unsigned halvings; /* of the chance, which only falls: what is drawn now was drawn before */
    uint16_t drawn[DRAW_BUCKETS]; /* by probe, since the latest halving */
} Draws;

/* 0 for a call that is not drawn; otherwise one in how many is. Its chance is halved at least
 * `thinning` times. */
uint64_t draw_call(Draws *draws, const Call *call, unsigned thinning);

/* Further halvings go by a glance, since a thread with very many calls cannot probe them all. */
static inline bool draws_go_by_glance(const Draws *draws, unsigned thinning) {
    return draws->halvings > thinning;
}

static inline bool glance_loses(const Draws *draws, uint64_t glance, unsigned thinning) {
    return glance >> (64 - draws->halvings + thinning) != 0;
}

/* Once draws go by a glance: the usual case of draw_call. False, with nothing done, for others. */
static inline bool draws_pass_over(Draws *draws, uint64_t glance, unsigned thinning) {
    if (draws->calls == draws->halving_at || !glance_loses(draws, glance, thinning)) {
        return false;
    }
    draws->calls++;
    return true;
}

#endif
