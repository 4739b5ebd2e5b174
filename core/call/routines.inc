/* The routine table. Each includer defines ROUTINE, and the words of the fields that it uses.
 *
 * ROUTINE(family, names, origin,
 *         arguments, in the order of the Fortran interface
 *         operands,  exactly as far as the routine touches them
 *         shape, cost)
 *
 * Arguments, each of which declares its name for the fields after it:
 *   SIDE  UPLO  DIAG  TRANS(name, letters)    flags, named side, uplo and diag
 *   SIZE(name)                                an integer
 *   ALPHA  BETA  REAL_ALPHA  REAL_BETA        scalars
 *   STRIDED(name)                             an array, then its leading dimension or increment
 *
 * Operands, as regions of region.h. The first three are lhs, rhs and out:
 *   READS  WRITES  UPDATES                    UPDATES reads, then writes
 *   ADDS_TO                                   WRITES where beta is 0, and otherwise UPDATES
 *   READS_ON(side, square, other)             two factors, with the first on that side
 *   LET(name, value)                          a size that follows from others
 *
 * Digests depend on the order of the rows, so new ones go last. */
#include "core/call/level3.inc"
