#include "miner/sampler/loop_code.h"

enum { REACH_BYTES = 32, LONGEST_OPCODE = 5 };
enum { MULTIPLIES = 1, ADDS = 2, BOTH = MULTIPLIES | ADDS };

#ifdef __x86_64__
/* Every loop adds integers, so their multiplication is enough. */
static unsigned of_vector_opcode(unsigned map, unsigned opcode) {
    bool is_fused = opcode >= 0x98 && opcode <= 0xbf && (opcode & 0xf) >= 8;
    if (map == 2) {
        return is_fused || opcode == 0x40 ? BOTH : 0;
    }
    if (map == 1 && (opcode == 0xaf || opcode == 0xf4 || opcode == 0xd5)) {
        return BOTH;
    }
    return map == 1 ? (opcode == 0x59) * MULTIPLIES + (opcode == 0x58) * ADDS : 0;
}

static unsigned operations_at(const unsigned char *code) {
    unsigned x87 = ((code[1] & 0x38) == 8) * MULTIPLIES + ((code[1] & 0x38) == 0) * ADDS;
    switch (code[0]) {
    case 0x0f:
        return code[1] == 0x38 ? of_vector_opcode(2, code[2]) : of_vector_opcode(1, code[1]);
    case 0xc5:
        return of_vector_opcode(1, code[2]);
    case 0xc4:
        return of_vector_opcode(code[1] & 0x1f, code[3]);
    case 0x62:
        return of_vector_opcode(code[1] & 7, code[4]);
    case 0xd8:
    case 0xde: /* R sums in long double. With memory, these two are for floats and integers. */
        return code[1] >= 0xc0 ? x87 : 0;
    case 0xdc:
        return x87;
    default:
        return 0;
    }
}
#else
/* The scalar and the vector forms of fmadd, madd and fmla; then of fmul and fadd. */
static unsigned operations_at(const unsigned char *code) {
    uint32_t word;
    memcpy(&word, code, sizeof word);
    if ((uintptr_t)code % sizeof word != 0) {
        return 0;
    }
    if ((word & 0x7b000000) == 0x1b000000 || (word & 0xbf20fc00) == 0x0e20cc00 ||
        (word & 0xbf80f400) == 0x0f801000) {
        return BOTH;
    }
    bool multiplies = (word & 0xff20fc00) == 0x1e200800 || (word & 0xbfa0fc00) == 0x2e20dc00;
    bool adds = (word & 0xff20fc00) == 0x1e202800 || (word & 0xbfa0fc00) == 0x0e20d400;
    return multiplies * MULTIPLIES + adds * ADDS;
}
#endif

bool may_multiply_and_add(Span file, uint64_t offset) {
    unsigned found = 0;
    for (uint64_t at = offset > REACH_BYTES ? offset - REACH_BYTES : 0;
         at < offset + REACH_BYTES && at + LONGEST_OPCODE <= file.length; at++) {
        found |= operations_at((const unsigned char *)file.data + at);
    }
    return found == BOTH;
}
