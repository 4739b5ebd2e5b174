/* What pays at a site. A probe of each call tells whether it seems familiar, and only a whole hash
 * whether it is; the ledger says when to spend on that. */
#ifndef OPSCOPE_SHIM_CACHE_LEDGER_H
#define OPSCOPE_SHIM_CACHE_LEDGER_H

#include "core/cache/payoff.h"
#include "core/call/call.h"
#include "core/content/vector.h"

enum {
#define WAY(name) WAY_##name,
#include "shim/cache/ways.inc"
#undef WAY
    WAY_COUNT
};

/* Of one way to serve a site's calls. */
typedef struct {
    /* Half of what hits have saved, less what misses have cost. Each call repays a little debt. */
    int64_t balance_ns;
    uint64_t memo;     /* the way's own */
    uint32_t distance; /* in calls, between the latest repeat and its original */
    uint32_t longest_distance;
    uint16_t misses;        /* since the last good hit */
    uint16_t likely_misses; /* those of them that repeats gave the reason for */
    uint8_t false_alarms;   /* since the last good hit */
    uint8_t keep_next;      /* new calls still to be kept, since a familiar one came */
} Account;

/* Of a site's calls of about one size, on one thread. */
typedef struct {
    uint64_t key;
    uint64_t ns_per_kiloflop; /* 0 until a call has been timed */
    uint64_t calls;
    Account accounts[WAY_COUNT];
} Ledger;

enum { LEDGER_COUNT = 256 };

/* A thread's. They start zeroed, and two sites that meet in one slot start over. */
typedef struct {
    Ledger slots[LEDGER_COUNT];
} Ledgers;

Ledger *ledger_of(Ledgers *ledgers, uint64_t site_key, const Call *call);

uint64_t ledger_expected_ns(const Ledger *ledger, const Call *call);
bool ledger_wants_time(const Ledger *ledger, const Call *call);
void ledger_note_time(Ledger *ledger, const Call *call, uint64_t ns);

/* The rules of payoff.h, under this run's settings. */
bool is_worth_serving(Payoff payoff);
bool is_worth_filing(Payoff payoff);
bool may_have_been_filed(Payoff payoff);

/* Why a way is tried, weakest first. */
typedef enum {
    REASON_NONE,
    REASON_FILED,    /* the folder might have the result */
    REASON_COSTLY,   /* keeping it costs next to nothing beside computing it */
    REASON_LIKELY,   /* its site has shown repeats */
    REASON_FAMILIAR, /* its probe has come before */
} Reason;

/* Of one way for one call. It starts with its account, and zeros. */
typedef struct {
    Account *account;
    Reason reason;
    uint8_t variant;             /* the way's own */
    bool is_false_alarm;         /* its probe misled, or its miss cannot lead to a hit */
    bool was_probed, was_hashed; /* an earlier call had its probe, and its key */
    bool is_misled;              /* by that probe */
    Payoff payoff;
    uint64_t probe;
    uint64_t distance; /* in calls, back to what seems to be the same; 0 for unknown */
    WideDigest key;
    uint64_t spent_ns;
} WayPlan;

bool account_is_overdue(const Account *account);

/* Whether a way whose probes are costly is too deep in debt to act on one. The call repays some. */
bool account_sits_out(Account *account, uint64_t call_ns);

/* Gives a plan that has its payoff a reason, if its account allows one. */
void plan_decide(WayPlan *plan, bool is_familiar);

void plan_note_hit(WayPlan *plan, uint64_t saved_ns, uint64_t spent_ns);
void plan_note_miss(const WayPlan *plan, uint64_t spent_ns);

#endif
