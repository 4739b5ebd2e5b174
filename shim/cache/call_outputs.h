/* All the memory that a call writes, and a block that holds a copy of it. */
#ifndef OPSCOPE_SHIM_CACHE_CALL_OUTPUTS_H
#define OPSCOPE_SHIM_CACHE_CALL_OUTPUTS_H

#include "shim/cache/request.h"

/* In the block each has all its lines, packed. Bytes that are not stored stay untouched. */
typedef struct {
    size_t count;
    uint64_t bytes; /* of the block */
    Operand items[MOST_OPERANDS + MOST_WORK_SPACES + 1];
} Outputs;

/* `info` comes first, then the operands in order, then the first elements of work spaces. */
void outputs_list(const Request *request, Outputs *outputs);

/* The first of those, whose sizes are known before the call. */
void outputs_list_settled(const Request *request, Outputs *outputs);

/* To one that starts with `count` and `bytes` of 0. */
void outputs_add(Outputs *outputs, const Operand *operand);

/* What an operand takes of the block. */
static inline uint64_t room_for(const Operand *operand) {
    return (operand_bytes(operand) + 15) / 16 * 16;
}

/* A new block with what they hold now, which the caller frees. NULL where memory is short. */
char *outputs_copy(const Outputs *outputs);

/* Where a block has the elements of an operand that starts where one of the outputs does. */
Operand outputs_view(const Outputs *outputs, const char *block, const Operand *operand);

void outputs_save(const Outputs *outputs, char *block);
void outputs_restore(const Outputs *outputs, const char *block);
bool outputs_equal(const Outputs *outputs, const char *block);

#endif
