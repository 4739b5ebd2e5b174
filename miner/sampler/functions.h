/* The functions of one file in which samples fell. */
#ifndef OPSCOPE_MINER_SAMPLER_FUNCTIONS_H
#define OPSCOPE_MINER_SAMPLER_FUNCTIONS_H

#include "core/symbols/libdw.h"
#include "miner/sampler/code_times.h"

/* `name` is empty for the places that have no symbol. Of their time, `loop_ns` lie within a few
 * hundred bytes of code. */
typedef void FunctionVisitor(const CodeFile *file, const char *name, double ns, double loop_ns,
                             void *context);

/* By the file's symbols, or those of its installed debug file. Without libdw, none has a name. */
void visit_functions(const Libdw *dw, const CodeFile *file, FunctionVisitor *visit, void *context);

#endif
