/* Giving every run of a program the same input, also where that can be read only once. */
#ifndef OPSCOPE_MINER_TRIAL_REPEATED_INPUT_H
#define OPSCOPE_MINER_TRIAL_REPEATED_INPUT_H

#include "core/base/error.h"

typedef struct RepeatedInput RepeatedInput;

/* Takes over standard input, and the inputs that the command names as /dev/fd/N. Nothing is read
 * ahead of a run, so a pipe may stay open or be endless. NULL where an input cannot be repeated. */
RepeatedInput *repeated_input_open(char *const *command, Error *error);

/* Puts each input back to its start, at its own descriptor. Call repeated_input_end after the run,
 * also if this fails. */
bool repeated_input_begin(RepeatedInput *repeated, Error *error);

/* False if the run may have missed some input. `*has_waited` says whether it took any that no
 * earlier run had, whose writer then set its pace. */
bool repeated_input_end(RepeatedInput *repeated, bool *has_waited, Error *error);

void repeated_input_free(RepeatedInput *repeated);

#endif
