#include "shim/reuse/witness.h"

#include "core/base/mix.h"

/* An operand that is used once, like weights in training, is never hashed whole. */
enum { FIRST_CHECK = 2, CHECK_EVERY = 128, MOST_WITNESSES = 4096 };

typedef struct {
    uint64_t uses;
    uint64_t whole;  /* the hash at the latest check */
    uint64_t inputs; /* of the latest call */
    uint64_t result;
    bool unreliable;
} Witness;

static Witness *witness_for(Witnesses *witnesses, uint64_t sample_digest) {
    if (witnesses->by_sample.count >= MOST_WITNESSES) {
        map_free_with_pointers(&witnesses->by_sample);
    }
    return map_block(&witnesses->by_sample, sample_digest, sizeof(Witness));
}

void witness_call(Witnesses *witnesses, const VectorPath *path, const Call *call,
                  const Sample *large_sample, Digests *digests) {
    const Operand *large = &call->operands[digests->witnessed];
    uint64_t *digest = &digests->factors[digests->witnessed];
    *digest = fingerprint_bytes(mix(large->lines, large->length),
                                (Span){(const char *)large_sample, sizeof *large_sample});
    Witness *witness = witness_for(witnesses, *digest);
    uint64_t whole = 0;
    if (witness && !witness->unreliable) {
        uint64_t inputs = fingerprint_product(call, digests->factors);
        uint64_t result = fingerprint_operand(path, &call->operands[ROLE_OUT]);
        witness->unreliable = inputs == witness->inputs && result != witness->result;
        witness->inputs = inputs;
        witness->result = result;
        witness->uses++;
        if (witness->uses == FIRST_CHECK || witness->uses % CHECK_EVERY == FIRST_CHECK + 1) {
            whole = fingerprint_operand(path, large);
            witness->unreliable |= witness->whole != 0 && witness->whole != whole;
            witness->whole = whole;
        }
        if (!witness->unreliable) {
            digests->product = nonzero(mix(inputs, result));
            digests->confirmed = witness->uses > FIRST_CHECK;
            return;
        }
    }
    *digest = whole ? whole : fingerprint_operand(path, large);
    digests->witnessed = ROLE_OUT;
    digests->product = fingerprint_product(call, digests->factors);
}
