/* What opscope tune ends with. */
#ifndef OPSCOPE_MINER_TUNE_TUNING_REPORT_H
#define OPSCOPE_MINER_TUNE_TUNING_REPORT_H

#include "miner/tune/tuning.h"

void write_tuning_text(const Tuning *tuning, FILE *out);
void write_tuning_json(const Tuning *tuning, FILE *out);

/* The winning settings, as NAME=value lines with no quotes, which Docker would keep. */
void write_environment_file(const Tuning *tuning, FILE *out);

#endif
