/* The report of opscope doctor. */
#ifndef OPSCOPE_MINER_DOCTOR_DIAGNOSIS_H
#define OPSCOPE_MINER_DOCTOR_DIAGNOSIS_H

#include "miner/doctor/checkup.h"

#include <stdio.h>

void write_diagnosis_text(const Checkup *checkup, FILE *out);
void write_diagnosis_json(const Checkup *checkup, FILE *out);

#endif
