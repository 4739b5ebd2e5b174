/* The formats of opscope mine. */
#ifndef OPSCOPE_MINER_REPORT_FORMATS_H
#define OPSCOPE_MINER_REPORT_FORMATS_H

#include "miner/report/report.h"

/* As --format takes them, and then NULL; and the renderer of each. Text comes first. */
extern const char *const FORMAT_NAMES[];
extern Renderer *const FORMAT_RENDERERS[];

/* By the file's extension. Text for one that is unknown, and for NULL. */
Renderer *renderer_for_file(const char *path);

#endif
