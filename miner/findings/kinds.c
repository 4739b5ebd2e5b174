#include "miner/findings/kinds.h"

#define KIND(id, facts, words) [KIND_##id] = {facts},
#define FACTS(...) .name = __VA_ARGS__
#define TALLIED(kind) .is_tallied = true, .waste = (kind)
#define REWRITE(kind) TALLIED(kind), .is_rewrite = true

const Kind KINDS[KIND_COUNT] = {
#include "miner/findings/kinds.inc"
};
