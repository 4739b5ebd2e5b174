/* Keeping what a program writes to a descriptor. It goes through a pipe, since a program that opens
 * /dev/stdout would empty a file. */
#ifndef OPSCOPE_MINER_TRIAL_CAPTURE_H
#define OPSCOPE_MINER_TRIAL_CAPTURE_H

#include "core/base/error.h"

#include <pthread.h>

typedef struct {
    int inlet; /* for the program */
    int outlet, file;
    int stop;    /* readable once the program has ended */
    int failure; /* an errno */
    pthread_t copier;
} Capture;

/* The capture must stay in place until it has finished. */
bool capture_start(Capture *capture, int file, Error *error);

/* Takes what has been written by now. A child that outlives the program is not waited for. */
bool capture_finish(Capture *capture, Error *error);

#endif
