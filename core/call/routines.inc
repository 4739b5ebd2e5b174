/* The routine table. Each includer defines ROUTINE, and the words of the fields that it uses.
 *
 * ROUTINE(family, names, traits,
 *         arguments, in the order of the Fortran interface
 *         operands,  exactly as far as the routine touches them
 *         shape, cost)
 *
 * Traits, which fill in a RoutineTraits. Other code asks those, and not which family it has.
 *   BLAS(level, form)  LAPACK  R_LINPACK      where it comes from
 *   FACTORER(problem)  SOLVER(problem)        the two halves of solving a problem
 *   DRIVER(problem)                           both in one call
 *   ITERATES(spectrum, fastest family)        towards eigenvalues or singular values
 *   SOLVES_BY(family)  INVERTS  ESTIMATES  BESIDE(symbol)
 *
 * Arguments, each of which declares its name for the fields after it:
 *   SIDE  UPLO  DIAG  TRANS(name, letters)    flags, named side, uplo and diag
 *   FLAG(name, letters)                       one of LAPACK's other flags
 *   SIZE(name)                                an integer
 *   ALPHA  BETA  REAL_ALPHA  REAL_BETA        scalars
 *   STRIDED(name)                             an array, then its leading dimension or increment
 *   ARRAY(name)                               an array alone
 *   REAL_ONLY_ARRAY(name)                     one that the complex routines do not take
 *   REAL_IF(used)  INTEGER_IF(used, name)     further scalars that change the result
 *   WORK                                      work space, which LAPACKE's high level does not take
 *   REPORTING_WORK(holds)                     one whose first element is left with its best size
 *   SIZED_WORK(holds)                         that, then its size
 *   COMPLEX_ONLY(arguments)
 *   HIGH_LEVEL_ARRAY                          one that only LAPACKE's high level takes
 *   INFO                                      LAPACKE returns it instead
 *
 * Operands, as regions of region.h. The first two are lhs and rhs, and the third is a result. The
 * read part and the written part of one array are two operands, since they can differ.
 *   READS  WRITES  WRITES_IF(condition, region)
 *   SPOILS  SPOILS_IF(condition, region)      may overwrite any of it with nothing of use
 *   NO_RHS
 *   ADDS_TO                                   WRITES where beta is 0, and otherwise reads it too
 *   READS_ON(side, square, other)             two factors, with the first on that side
 *   LET(name, value)                          a size that follows from others
 *   FOUND(name, array, most)                  a size that the call gives, for the operands after it
 *   REQUIRES(condition)                       or else the call is invalid
 *   HIDDEN_INPUT_IF(condition)                something that cannot be hashed changes the result
 *   BEYOND_CACHE_IF(condition)                the caller may use more than the operands
 *   FACTORS(method, cost)                     lhs is factored, at this part of the cost
 *
 * The shape is (m, k, n): lhs is m by k, and rhs has n columns, or none.
 *
 * Digests depend on the order of the rows, so new ones go last. */
#include "core/call/level3.inc"

#include "core/call/level2.inc"

#include "core/call/solving.inc"

#include "core/call/least_squares.inc"

#include "core/call/spectra.inc"

#include "core/call/further_drivers.inc"
