/* libblastrampoline, through which Julia reaches a BLAS that it can change at any time. Each of
 * these takes its lbt_get_config, and fills a member of a Vendor. */
#ifndef OPSCOPE_SHIM_BLAS_TRAMPOLINE_H
#define OPSCOPE_SHIM_BLAS_TRAMPOLINE_H

#include "shim/blas/spellings.h"
#include "shim/host/scope.h"

uint64_t trampoline_read(const void *get_configuration, int unused);
bool trampoline_add_backends(const void *get_configuration, Spelling spelling, Scope *scope);

#endif
