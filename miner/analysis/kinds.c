#include "miner/analysis/kinds.h"

#define KIND(id, facts, words) [KIND_##id] = {facts},
#define TALLIED_KIND(id, key, facts, words) [KIND_##id] = {facts},
#define FACTS(...) .name = __VA_ARGS__

const Kind KINDS[KIND_COUNT] = {
#include "miner/analysis/kinds.inc"
};
