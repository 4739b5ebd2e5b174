/* What every reader yields, whatever the layout of its file. */
#ifndef OPSCOPE_MINER_ANALYSIS_CALL_RECORD_H
#define OPSCOPE_MINER_ANALYSIS_CALL_RECORD_H

#include "core/content/sketch.h"
#include "core/trace/call_detail.h"
#include "core/trace/frame.h"
#include "core/trace/trace.h"
#include "miner/base/total.h"

/* What is known of a call's two factors. */
typedef struct {
    uint64_t form; /* equal for equal shape, flags and alpha */
    uint64_t digests[FACTOR_COUNT];
    Sample samples[FACTOR_COUNT];
} Factors;

/* One call that did work and was recorded in detail. */
typedef struct {
    Shape shape;
    uint64_t flops;
    uint64_t ns;
    uint64_t thread;
    uint64_t sequence;
    /* Shared by consecutive calls of a thread, and new after calls that were only counted. */
    uint64_t burst;
    const Factors *factors;
    uint64_t flags; /* equal for equal flags and alpha */
    bool is_transposed[FACTOR_COUNT];
    uint64_t product;
    /* The digests stand for samples and not for whole operands, so no finding is exact. */
    bool inexact;
    bool witnessed;
    uint64_t weight;               /* 0, or about how many calls this one was sampled from */
    uint64_t drawn;                /* 0, or one in how many was drawn by content, as this one was */
    uint64_t start;                /* since its run began; 0 where unknown */
    uint64_t copies[FACTOR_COUNT]; /* new rows, and columns, that equal another of the call */
    DeltaKind delta;
    uint64_t reused;
    uint64_t delta_weight; /* as `weight`, for the look at rows and slices */
    CallDetail detail;
    const Stack *transposed_site; /* whose result this one is the transpose of; or NULL */
} CallRecord;

/* A call that was drawn by its content, outside any burst, has no samples, and says nothing of its
 * neighbours. */
static inline bool is_only_drawn(const CallRecord *call) {
    return call->drawn > 0 && call->weight == 1;
}

static inline bool has_samples(const CallRecord *call) {
    return !is_only_drawn(call) && !call->detail.lacks_samples;
}

/* Calls of one shape that were only counted. */
typedef struct {
    Shape shape;
    uint64_t calls;
    Total flops;
    Total ns;
    unsigned varying; /* a bit for each side that is only about that long */
} CountRecord;

static inline CountRecord count_of_call(const CallRecord *call) {
    return (CountRecord){.shape = call->shape, .calls = 1, .flops = call->flops, .ns = call->ns};
}

static inline void count_record_add(CountRecord *sum, const CountRecord *calls) {
    sum->calls += calls->calls;
    sum->flops += calls->flops;
    sum->ns += calls->ns;
}

/* The sketch of one operand of one call. */
typedef struct {
    Shape shape;
    Role role;
    uint64_t process; /* numbered across all inputs */
    uint64_t thread;
    uint64_t sequence; /* tells the calls of a thread apart */
    Sketch sketch;
} SketchRecord;

static inline uint64_t role_rows(Shape shape, Role role) {
    return role == ROLE_RHS ? shape.k : shape.m;
}

static inline uint64_t role_columns(Shape shape, Role role) {
    return role == ROLE_LHS ? shape.k : shape.n;
}

#endif
