/* What --verify asks of a factorization that may differ from the routine's: small residuals,
 * orthonormal vectors, and the values that the routine finds. */
#ifndef OPSCOPE_SHIM_FASTER_STANDARDS_H
#define OPSCOPE_SHIM_FASTER_STANDARDS_H

#include "shim/cache/verify.h"

Standard verify_lu, verify_eigenpairs, verify_svd, verify_least_squares;

#endif
