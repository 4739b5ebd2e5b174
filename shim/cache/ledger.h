/* What pays at a site. A probe of each call tells whether it looks familiar, and only a whole hash
 * whether it is; the ledger says when to spend on that. */
#ifndef OPSCOPE_SHIM_CACHE_LEDGER_H
#define OPSCOPE_SHIM_CACHE_LEDGER_H

#include "core/call/call.h"

/* Why a call is hashed, weakest first. */
typedef enum {
    REASON_NONE,
    REASON_FILED,    /* the folder might have it */
    REASON_COSTLY,   /* keeping it costs next to nothing beside computing it */
    REASON_LIKELY,   /* its site has shown repeats */
    REASON_FAMILIAR, /* its probe has come before */
} Reason;

/* Of one way to serve a site's calls. */
typedef struct {
    uint64_t credit_ns; /* half of what hits have saved, less what misses have cost since */
    uint64_t debt_ns;   /* spent on guesses that failed; each call pays off a little */
    uint32_t misses;    /* since the last good hit */
    uint32_t letdowns;  /* likewise: probes that misled, and hits that saved too little */
    uint32_t hope;      /* new calls still to be kept, since a familiar one came */
    uint64_t distance;  /* in calls, between the latest repeat and its original */
} Account;

/* Of a site's calls of about one size, on one thread. */
typedef struct {
    uint64_t key;
    uint64_t ns_per_kiloflop; /* 0 until a call has been timed */
    uint64_t calls;
    Account whole, factors, lines;
    uint64_t solves_otherwise; /* the sizes and threads at which factors last failed their check */
    Role varying;              /* the factor whose lines to try, where both look as familiar */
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

/* What is at stake in one call. */
typedef struct {
    uint64_t saved_ns; /* by a hit, before its own cost */
    uint64_t input_bytes, output_bytes;
} Stakes;

/* False where even a hit would save next to nothing. */
bool stakes_may_pay(Stakes stakes);

bool stakes_are_costly(Stakes stakes);

/* Whether the result is worth a file in the folder. */
bool stakes_merit_file(Stakes stakes);

Reason account_decide(Account *account, Stakes stakes, bool is_familiar);

void account_note_hit(Account *account, uint64_t saved_ns, uint64_t spent_ns);

typedef enum {
    MISS_EXPECTED, /* a result must be kept once before it can be served */
    MISS_GUESSED,  /* nothing spoke for the call but its cost */
    MISS_LETDOWN,
} Miss;

void account_note_miss(Account *account, uint64_t spent_ns, Miss miss);

#endif
