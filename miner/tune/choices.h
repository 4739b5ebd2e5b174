/* The settings that are worth a trial, the likeliest first. */
#ifndef OPSCOPE_MINER_TUNE_CHOICES_H
#define OPSCOPE_MINER_TUNE_CHOICES_H

#include "miner/tune/setup.h"
#include "miner/tune/symptoms.h"

typedef struct {
    Choice *items;
    size_t count;
} Choices;

void order_knobs(const Symptoms *symptoms, Knob order[KNOB_COUNT]);

/* `best` has what earlier knobs have won: another library has other threads. */
Choices list_choices(Knob knob, const Symptoms *symptoms, const Setup *best);

void choices_free(Choices *choices);

/* A sentence that names a package which would probably help; or NULL. */
const char *suggest_package(const Symptoms *symptoms);

#endif
