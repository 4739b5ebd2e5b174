/* Giving every run of a program the same input, also where that can be read only once. */
#ifndef OPSCOPE_MINER_RUN_REPLAY_H
#define OPSCOPE_MINER_RUN_REPLAY_H

#include "core/base/error.h"

typedef struct Replay Replay;

/* Takes over standard input, and the inputs that the command names as /dev/fd/N. Nothing is read
 * ahead of a run, so a pipe may stay open or be endless. NULL where an input cannot be repeated. */
Replay *replay_open(char *const *command, Error *error);

/* Puts each input back to its start, at its own descriptor. Call replay_end after the run, also if
 * this fails. */
bool replay_begin(Replay *replay, Error *error);

/* False if the run may have missed some input. `*has_waited` says whether it took any that no
 * earlier run had, whose writer then set its pace. */
bool replay_end(Replay *replay, bool *has_waited, Error *error);

void replay_free(Replay *replay);

#endif
